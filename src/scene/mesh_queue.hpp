#pragma once
#include <condition_variable>
#include <deque>
#include <optional>

#include "mesh/chunk_mesh.hpp"
#include "world/world.hpp"

namespace karst {

/// A chunk to mesh. The ticket tells its result from that of an older request.
struct MeshRequest {
    ChunkPos pos;
    std::uint32_t ticket;
};

struct MeshResult {
    MeshRequest request;
    std::shared_ptr<const ChunkMesh> mesh;  ///< Null if there is nothing to draw.
};

/// Generates and meshes chunks on the world's workers. One thread calls it.
class MeshQueue {
public:
    explicit MeshQueue(const World& world) : world_(world) {}
    ~MeshQueue() { drain(); }
    MeshQueue(const MeshQueue&) = delete;
    MeshQueue& operator=(const MeshQueue&) = delete;

    /// Meshes on the calling thread.
    [[nodiscard]] std::shared_ptr<const ChunkMesh> mesh_now(ChunkPos pos);

    /// Urgent requests go before all others, and are never cancelled.
    void add(std::span<const MeshRequest> requests, bool urgent);
    /// Takes back the ordinary requests that no worker has started.
    [[nodiscard]] std::deque<MeshRequest> cancel();
    /// Cancels what has not started, waits for the rest, and drops every result.
    void drain();
    /// Has a worker free the world's far chunks.
    void release_beyond(ChunkPos centre, int radius);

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
        std::deque<MeshResult> results;
    };

    [[nodiscard]] std::size_t tasks() const {
        return urgent_.requests.size() + ordinary_.requests.size() + release_.has_value();
    }
    void start_workers();
    void work();

    const World& world_;
    Pooled<ChunkMesher> meshers_{[] { return std::make_unique<ChunkMesher>(); }};
    std::size_t outstanding_ = 0;
    mutable std::mutex mutex_;  ///< Guards all below.
    std::condition_variable idle_;
    Lane urgent_, ordinary_;
    std::optional<std::pair<ChunkPos, int>> release_;
    std::size_t workers_ = 0;
    std::exception_ptr failure_;
};

}  // namespace karst
