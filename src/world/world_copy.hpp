#pragma once
#include "world/world.hpp"

namespace karst {

/// A new saved world that is being made of one that is open, whatever has become of that one's own
/// file. It is kept in memory until `write`. The world must outlive it.
class WorldCopy {
public:
    explicit WorldCopy(World& world) : world_(world), file_(world.recipe().source) {}

    /// As they are now. Any thread may call it.
    void add_chunks(std::span<const ChunkPos> positions, const Unfinished& unfinished = {});
    /// All but the chunks and the history. For the world's owner.
    void add_state();
    /// Refuses to overwrite anything. Returns how many edited chunks could not be read, and are
    /// left out. Any thread may call it.
    std::size_t write(const Path& path, Readers readers = Readers::anyone);

private:
    void add_chunk(ChunkPos pos);

    World& world_;
    WorldFile file_;
    std::atomic<std::size_t> unread_ = 0;
};

/// Takes those three steps, with the result of the last.
std::size_t save_as(World& world, const Path& path, Readers readers = Readers::anyone);

}  // namespace karst
