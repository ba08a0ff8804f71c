#pragma once
#include "core/task_group.hpp"
#include "net/transport/link.hpp"
#include "world/world.hpp"

namespace karst {

/// Keeps the Patch messages of a server's chunks, which all clients share. The workers do whatever
/// needs terrain to be generated or loaded. For the server's thread.
class ChunkPatchCache {
public:
    /// Both must outlive this.
    ChunkPatchCache(const World& world, TaskGroup& tasks) : world_(world), tasks_(tasks) {}

    /// Of the chunk as it is now, or null until the workers are done.
    [[nodiscard]] SharedBytes find(ChunkPos pos);
    /// Has the workers start on one that is to be asked for soon.
    void order(ChunkPos pos);
    /// The chunk has changed.
    void forget(ChunkPos pos);
    /// Takes in what the workers have made.
    void collect();

private:
    struct Order {
        std::future<SharedBytes> made;
        bool is_overtaken = false;
    };

    [[nodiscard]] SharedBytes make(ChunkPos pos) const;
    void keep(ChunkPos pos, const SharedBytes& message);

    const World& world_;
    TaskGroup& tasks_;
    std::unordered_map<ChunkPos, SharedBytes, ChunkPosHash> messages_;
    std::size_t message_bytes_ = 0;  ///< Kept since they were last cleared.
    std::unordered_map<ChunkPos, Order, ChunkPosHash> orders_;
};

}  // namespace karst
