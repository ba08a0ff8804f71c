#pragma once
#include <deque>
#include <map>
#include <optional>

#include "lod/lod_mesher.hpp"
#include "scene/light_baker.hpp"
#include "world/world.hpp"

namespace karst {

/// What a scene streams of each chunk.
enum class SceneContent : std::uint8_t {
    lit_meshes,
    colliders,  ///< The solid parts of its mesh, for which no light is worked out.
    instances,  ///< Of the recipe's scatters.
};

/// What edits have made out of date in a chunk's view.
struct Staleness {
    bool geometry = false;
    bool rock = false;  ///< The smooth part of that too.
    LightBaker::Changes colors;
};

/// A chunk to mesh and colour. The ticket tells its result from that of an older request.
struct MeshRequest {
    struct Revision {
        ChunkView old;
        Staleness stale;
    };

    ChunkPos pos;
    std::uint32_t ticket = 0;
    /// If set, the result keeps each part of the old view that has not changed.
    std::shared_ptr<const Revision> revision;
    /// Next to a viewer. Such ordinary requests must be at the front.
    bool is_underfoot = false;
    Attempts attempts;
};

struct MeshResult {
    MeshRequest request;
    ChunkView view;
    std::shared_ptr<const LightLease> lease;  ///< Null along with the mesh.
    std::size_t light_bytes = 0;              ///< Of the chunk's own levels.
};

/// Some of a LOD node's children to mesh.
struct LodRequest {
    LodNode lod_node;
    unsigned octants;  ///< A bit for each.
    std::uint32_t ticket;
};

struct LodResult {
    LodRequest request;
    std::array<LodView, 8> views;
};

/// Generates, lights and meshes chunks, and meshes LOD nodes, on the world's workers. One thread
/// calls it.
class MeshQueue {
public:
    explicit MeshQueue(const World& world, SceneContent content = SceneContent::lit_meshes,
                       bool spindles = false)
        : world_(world),
          content_(content),
          meshers_([spindles] { return std::make_unique<ChunkMesher>(spindles); }) {}
    ~MeshQueue() { drain(); }
    MeshQueue(const MeshQueue&) = delete;
    MeshQueue& operator=(const MeshQueue&) = delete;

    /// What to do where a chunk must be loaded, or light waited for.
    enum class Patience : std::uint8_t {
        none,  ///< Give up.
        all,
    };
    /// Does the work on the calling thread.
    [[nodiscard]] std::optional<MeshResult> mesh(const MeshRequest& request, Patience patience);

    /// Urgent requests go before all others, and give way only to a later one for the same chunk.
    void add(std::span<const MeshRequest> requests, bool urgent);
    /// The lowest urgency goes first. Those below 0 share the workers' time with the chunks
    /// underfoot, and then the others share it with the other chunks.
    void add_lod(const LodRequest& request, double urgency);
    [[nodiscard]] std::vector<LodResult> take_lod();
    [[nodiscard]] EditSummaries& edit_summaries() { return edit_summaries_; }
    /// Takes back the ordinary requests that no worker has started.
    [[nodiscard]] std::deque<MeshRequest> cancel();
    /// Cancels all requests, waits for the workers to let go of them, and drops every result and
    /// all that it knows of the recipe.
    void drain();
    /// Freeing what a worker has made takes the lock of that worker's heap, so the frame leaves it
    /// to them. These two note `rubbish`, and that the world's far chunks and unleased light may
    /// go.
    void discard(std::shared_ptr<const void> rubbish) {
        discarded_.things.push_back(std::move(rubbish));
    }
    void release_beyond(ChunkPos centre, int radius) { discarded_.beyond = {centre, radius}; }
    /// Has a worker free all that. Call it once the renderer has let go of it too.
    void free_discarded();

    /// Every urgent result, then others up to about `max_bytes`. Throws what a worker threw.
    [[nodiscard]] std::vector<MeshResult> take(std::size_t max_bytes);
    /// Waits until the workers are idle, or for `seconds` at most.
    void wait(double seconds);

    [[nodiscard]] std::size_t waiting() const;
    /// Requests whose results have not been taken.
    [[nodiscard]] std::size_t outstanding() const { return outstanding_; }

private:
    struct Lane {
        std::deque<MeshRequest> requests;
        std::vector<MeshResult> results;  ///< It keeps its room, as does `lod_results_`.
    };
    struct LodWork {
        LodResult result;
        unsigned octants;  ///< That are left.
        Attempts attempts;
    };
    struct Rubbish {
        std::vector<std::shared_ptr<const void>> things;
        std::optional<std::pair<ChunkPos, int>> beyond;

        [[nodiscard]] bool empty() const { return things.empty() && !beyond; }
    };

    [[nodiscard]] std::size_t tasks() const {
        return unfinished_lod_.has_value() + urgent_.requests.size() + ordinary_.requests.size() +
               lod_requests_.size() + !rubbish_.empty();
    }
    [[nodiscard]] bool is_lod_next() const;
    void start_workers();
    void submit_work();
    void work();
    void mesh_lod(LodWork& work);
    /// Each attempts the next request, with `lock` released meanwhile. One that outlasts its turn
    /// stays first in line.
    void work_on_lod(std::unique_lock<std::mutex>& lock);
    void work_on_chunk(std::unique_lock<std::mutex>& lock, Lane& lane);

    const World& world_;
    SceneContent content_;
    Pooled<Scatterer> scatterers_{
        [this] { return std::make_unique<Scatterer>(world_.recipe(), world_.recipe().planted); }};
    Pooled<ChunkMesher> meshers_;
    Pooled<LightBaker> bakers_{[] { return std::make_unique<LightBaker>(); }};
    Pooled<TerrainSampler> samplers_{[this] {
        return std::make_unique<TerrainSampler>(world_.recipe(), world_.recipe().tape, 1);
    }};
    Pooled<LodMesher> lod_meshers_{[this] { return std::make_unique<LodMesher>(world_.recipe()); }};
    EditSummaries edit_summaries_{world_};
    std::size_t outstanding_ = 0;
    std::deque<MeshResult> arrived_;  ///< Ordinary ones that wait for an update with room for them.
    Rubbish discarded_;
    std::atomic<bool> is_draining_ = false;
    mutable std::mutex mutex_;  ///< Guards all below.
    std::condition_variable idle_;
    Lane urgent_, ordinary_;
    std::multimap<double, LodRequest> lod_requests_;
    std::vector<LodResult> lod_results_;
    std::optional<LodWork> unfinished_lod_;
    double lod_lead_ = 0;  ///< Seconds that LOD nodes have lately had, past their share.
    Rubbish rubbish_;
    std::size_t workers_ = 0;
    std::exception_ptr failure_;
};

}  // namespace karst
