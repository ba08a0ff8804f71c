#pragma once
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "scene/lod_selector.hpp"
#include "scene/mesh_change.hpp"

namespace karst {

struct Viewer {
    Vec3 eye{};
    Vec3 forward{0, 0, -1};  ///< Of length 1.
};

/// How far one viewer sees, in metres.
struct ViewRange {
    static constexpr double least_detail = 64;

    double chunks = 0;   ///< With a horizon, `least_detail` or more.
    double horizon = 0;  ///< Of LOD nodes beyond the chunks; 0 for none.
};

struct SceneOptions {
    static constexpr double min_view = 1, max_view = max_view_metres, usual_view = 4096;
    /// A view up to this long is all of chunks, with no horizon.
    static constexpr double plain_view = 256;

    double view = 256;    ///< Metres, for viewer 0. With 0, the scene starts with no viewer.
    double detail = 128;  ///< Metres within which a longer view has chunks; 64 at least.
    /// For each viewer's chunks with their light, and as much again for the horizon. Past it they
    /// draw in.
    std::size_t mesh_bytes = std::size_t{384} << 20;
    std::size_t frame_bytes = std::size_t{2}
                              << 20;  ///< New meshes in one update for each viewer, edits aside.
    /// Else even a small edit goes to the workers, and shows an update later.
    bool instant_edits = true;
    /// Those far from the first viewer leave the world's cache.
    bool frees_far_chunks = true;
    SceneContent content = SceneContent::lit_meshes;
    bool spindles = false;  ///< As for SmoothMesher. They may treble a cave's triangles.
};

struct SceneStats {
    std::size_t meshes = 0, triangles = 0, mesh_bytes = 0, light_bytes = 0;
    /// How often edits have given a chunk new geometry, and how often new colours alone.
    std::size_t remeshed = 0, recolored = 0;
    std::size_t lod_nodes =
        0;  ///< Those shown. `triangles` counts theirs, and `mesh_bytes` all that are kept.
    std::size_t queued = 0;  ///< Chunks that wait for a worker or for an update.
    double reach = 0;        ///< Metres: the view distance, or less under the memory budget.
    double detail = 0;       ///< As in the options, or 0 with no horizon.
    bool is_covered =
        false;  ///< Whether the horizon has something, however coarse, for all the view.
};

/// Keeps the meshes and colours round its viewers up to date. A chunk is made once, however many
/// see it, and a mesh never comes without its light. It belongs to the thread that owns the world,
/// which must outlive it.
class Scene {
public:
    Scene(World& world, const SceneOptions& options);
    ~Scene();
    Scene(const Scene&) = delete;
    Scene& operator=(const Scene&) = delete;

    /// Adds the viewer, if it is new.
    void set_range(std::uint32_t id, const Viewer& viewer, ViewRange range);
    void move(std::uint32_t id, const Viewer& viewer) { watchers_.at(id).viewer = viewer; }
    void remove(std::uint32_t id);
    [[nodiscard]] bool has_viewer(std::uint32_t id) const { return watchers_.contains(id); }
    [[nodiscard]] std::size_t viewers() const { return watchers_.size(); }

    /// For viewer 0, as the game divides a view between chunks and the horizon.
    void set_view(double metres);
    /// It takes effect with the next view that is set.
    void set_detail(double metres) { options_.detail = metres; }

    /// Gives the world another recipe, as World::change_recipe does. The old meshes stay until new
    /// ones replace them, nearest first.
    void change_recipe(RecipeChange change);

    /// Call once a frame; it never waits for a worker. All the chunks that an edit touches come
    /// in one update: the next, unless the edit is large or a worker is busy with the light.
    [[nodiscard]] std::vector<MeshChange> update();
    /// The same after moving viewer 0.
    [[nodiscard]] std::vector<MeshChange> update(const Viewer& viewer) {
        move(0, viewer);
        return update();
    }

    /// All that updates have handed out and not taken back, for a new renderer.
    [[nodiscard]] std::vector<MeshChange> everything_shown() const;

    /// Updates until everything in reach is handed to `use`.
    void load(const Viewer& viewer, const std::function<void(std::vector<MeshChange>)>& use,
              const Progress& progress = no_progress);

    /// Whether nothing is left to come.
    [[nodiscard]] bool is_complete() const {
        return all_requested_ && !awaits_light_ && dirty_.empty() && queue_.outstanding() == 0 &&
               lod_.is_complete();
    }
    /// Whether the chunk's view has been handed out, with every edit so far.
    [[nodiscard]] bool has_loaded(ChunkPos pos) const;
    /// Waits until the workers are idle, or for `seconds` at most.
    void wait(double seconds);
    [[nodiscard]] SceneStats stats() const;

private:
    enum class State : std::uint8_t { missing, requested, edited, ready };
    struct Slot {
        std::uint32_t ticket = 0;
        State state = State::missing;
    };
    struct Shown {
        ChunkView view;
        std::shared_ptr<const LightLease> lease;
        std::size_t light_bytes = 0;
    };
    struct Offset {
        ChunkPos step;
        float length;
    };

    struct Watcher {
        Viewer viewer;
        ViewRange range;
        double reach = 0;  ///< Metres of chunks, under the budget.
        ChunkPos centre;
        Vec3 planned_forward{};
        bool has_moved = false;         ///< To another chunk, in the update in hand.
        std::vector<Offset> offsets;    ///< The chunks in range, nearest first.
        std::size_t settled = 0;        ///< So many of those need nothing more.
        std::vector<ChunkPos> claimed;  ///< Each slot is in the list of just one viewer near it.
    };

    [[nodiscard]] State state_of(ChunkPos pos) const;
    /// A budget of that many for each.
    [[nodiscard]] std::size_t for_each_viewer(std::size_t bytes) const;
    /// Null unless the slot still waits for this very request.
    Slot* slot_awaiting(const MeshRequest& request);
    [[nodiscard]] bool is_within(const Watcher& watcher, ChunkPos pos, double metres) const;
    [[nodiscard]] bool is_in_reach(ChunkPos pos) const;
    void list_offsets(Watcher& watcher) const;
    void set_foci();
    /// Returns what it replaces.
    Shown show(ChunkPos pos, Shown next);
    [[nodiscard]] LodSelector::Host host();
    void note(const WorldChange& change);
    /// Lets go of its chunks beyond that, or hands them to another viewer that wants them.
    void drop_far(Watcher& watcher, double metres);
    void remesh_edits();
    void collect();
    void keep_to_budget(bool moved);
    void plan();

    World& world_;
    SceneOptions options_;
    MeshQueue queue_;
    LodSelector lod_{queue_, host()};
    std::unordered_map<LodNode, MeshChange, LodNodeHash> shown_nodes_;
    std::map<std::uint32_t, Watcher> watchers_;
    bool all_requested_ = true, owes_plan_ = false, awaits_light_ = false;

    std::unordered_map<ChunkPos, Slot, ChunkPosHash> slots_;
    std::uint32_t last_ticket_ = 0;
    int selections_put_off_ = 0;
    std::size_t planned_ = 0;  ///< Requests in the last plan.

    /// The ready chunks whose views edits have overtaken, until the new ones are shown.
    std::unordered_map<ChunkPos, Staleness, ChunkPosHash> stale_;
    double edited_voxels_ = 0;  ///< In the boxes round the edits that are not yet dealt with.
    int updates_awaited_ = 0;
    std::unordered_set<ChunkPos, ChunkPosHash> dirty_;    ///< Reached by those edits.
    std::unordered_set<ChunkPos, ChunkPosHash> awaited_;  ///< Edited, and with the workers.
    std::vector<MeshResult> held_;                        ///< Edited, and waiting for those.

    std::unordered_map<ChunkPos, Shown, ChunkPosHash> shown_;
    SceneStats total_;
    std::vector<MeshChange> changes_;
};

}  // namespace karst
