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

struct SceneOptions {
    static constexpr double min_view = 1, max_view = max_view_metres, usual_view = 4096;
    /// A view up to this long is all of chunks, with no horizon.
    static constexpr double plain_view = 256;

    double view = 256;    ///< Metres.
    double detail = 128;  ///< Metres within which a longer view has chunks; 64 at least.
    std::size_t mesh_bytes = std::size_t{384}
                             << 20;  ///< For chunks with their light, and as much again for the
                                     ///< horizon. Past it they draw in.
    std::size_t frame_bytes = std::size_t{2} << 20;  ///< New meshes in one update, edits aside.
    bool instant_edits =
        true;  ///< Else even a small edit goes to the workers, and shows an update later.
    bool may_have_horizon = true;  ///< Else the whole view is of chunks.
    bool frees_far_chunks = true;  ///< Else they stay in the world's cache, for other viewers.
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

/// Keeps the meshes and colours round a viewer up to date. A mesh never comes without its light.
/// It belongs to the thread that owns the world, which must outlive it.
class Scene {
public:
    Scene(World& world, const SceneOptions& options);
    ~Scene();
    Scene(const Scene&) = delete;
    Scene& operator=(const Scene&) = delete;

    void set_view(double metres);
    /// It takes effect with the next view that is set.
    void set_detail(double metres) { options_.detail = metres; }

    /// Gives the world another recipe, as World::change_recipe does. The old meshes stay until new
    /// ones replace them, nearest first.
    void change_recipe(Recipe recipe);

    /// Call once a frame; it never waits for a worker. All the chunks that an edit touches come
    /// in one update: the next, unless the edit is large or a worker is busy with the light.
    [[nodiscard]] std::vector<MeshChange> update(const Viewer& viewer);

    /// Updates until everything in reach is handed to `use`.
    void load(const Viewer& viewer, const std::function<void(std::vector<MeshChange>)>& use,
              const Progress& progress = no_progress);

    /// Whether nothing is left to come.
    [[nodiscard]] bool is_complete() const {
        return all_requested_ && !awaits_light_ && dirty_.empty() && queue_.outstanding() == 0 &&
               lod_.is_complete();
    }
    /// Whether the meshes of an edit are still with the workers.
    [[nodiscard]] bool awaits_edit() const { return awaits_light_ || !awaited_.empty(); }
    /// Whether the chunk's view has been handed out.
    [[nodiscard]] bool has_loaded(ChunkPos pos) const;
    /// Waits until the workers are idle, or for `seconds` at most.
    void wait(double seconds);
    [[nodiscard]] SceneStats stats() const;

private:
    enum class State : std::uint8_t { missing, requested, edited, ready };
    struct Slot {
        ChunkPos pos;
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

    [[nodiscard]] std::size_t slot_index(ChunkPos pos) const;
    Slot& slot_for(ChunkPos pos) { return slots_[slot_index(pos)]; }
    /// Null unless the slot still waits for this very request.
    Slot* slot_awaiting(const MeshRequest& request);
    [[nodiscard]] bool is_within(ChunkPos pos, double metres) const;
    /// Returns what it replaces.
    Shown show(ChunkPos pos, Shown next);
    [[nodiscard]] LodSelector::Host host();
    void note(const WorldChange& change);
    void drop_far(double metres);
    void remesh_edits();
    void collect();
    void keep_to_budget(bool moved);
    void plan(const Vec3& forward);

    World& world_;
    SceneOptions options_;
    MeshQueue queue_;
    LodSelector lod_{queue_, host()};
    std::unordered_map<LodNode, std::size_t, LodNodeHash> lod_triangles_;  ///< Of those shown.
    double chunk_view_ = 0, reach_ = 0;  ///< Metres of chunks: as wished, and under the budget.
    ChunkPos centre_;
    Vec3 planned_forward_{};
    bool all_requested_ = false, owes_plan_ = false, awaits_light_ = false;

    int side_ = 0;
    std::vector<Slot> slots_;      ///< A cube of chunks that wraps round as the viewer moves.
    std::vector<Offset> offsets_;  ///< The chunks in view distance, nearest first.
    std::uint32_t last_ticket_ = 0;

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
