#pragma once
#include <list>
#include <unordered_map>

#include "store/world_file.hpp"

namespace karst {

/// The chunks used most lately, within a budget. Not thread-safe.
class ChunkCache {
public:
    static constexpr std::size_t parts = 128;  ///< Into which `take_beyond` divides the chunks.

    explicit ChunkCache(std::size_t budget_bytes) : budget_(budget_bytes) {}

    /// Null if absent.
    [[nodiscard]] ChunkRef find(ChunkPos pos);
    void put(ChunkPos pos, ChunkRef chunk);
    void clear() { *this = ChunkCache(budget_); }
    /// Hands over the chunks further than `radius` chunks, to be freed outside any lock.
    [[nodiscard]] std::list<PlacedChunk> take_beyond(ChunkPos centre, int radius, std::size_t part);

    [[nodiscard]] std::size_t bytes() const { return bytes_; }

private:
    using Entry = std::list<PlacedChunk>::iterator;
    void move_out(Entry entry, std::list<PlacedChunk>& to);

    std::list<PlacedChunk> by_use_;  ///< The latest first.
    std::unordered_map<ChunkPos, Entry, ChunkPosHash> index_;
    std::size_t bytes_ = 0;
    std::size_t budget_;
};

}  // namespace karst
