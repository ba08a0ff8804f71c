#include "world/chunk_cache.hpp"

namespace karst {
namespace {

/// With the list's and the index's nodes.
std::size_t cost_of(const Chunk& chunk) { return chunk.bytes() + 160; }

}  // namespace

ChunkRef ChunkCache::find(ChunkPos pos) {
    const auto found = index_.find(pos);
    if (found == index_.end()) return nullptr;
    by_use_.splice(by_use_.begin(), by_use_, found->second);
    return found->second->chunk;
}

void ChunkCache::put(ChunkPos pos, ChunkRef chunk) {
    std::list<PlacedChunk> dropped;
    if (const auto old = index_.find(pos); old != index_.end()) move_out(old->second, dropped);
    bytes_ += cost_of(*chunk);
    by_use_.push_front({pos, std::move(chunk)});
    index_.emplace(pos, by_use_.begin());
    while (bytes_ > budget_ && !by_use_.empty()) move_out(std::prev(by_use_.end()), dropped);
}

std::list<PlacedChunk> ChunkCache::take_beyond(ChunkPos centre, int radius, std::size_t part) {
    std::list<PlacedChunk> taken;
    const std::size_t buckets = index_.bucket_count();
    for (std::size_t bucket = buckets * part / parts; bucket < buckets * (part + 1) / parts;
         ++bucket) {
        for (auto next = index_.begin(bucket); next != index_.end(bucket);) {
            const auto& [pos, entry] = *next++;
            if (distance_squared(pos, centre) > std::int64_t{radius} * radius)
                move_out(entry, taken);
        }
    }
    return taken;
}

void ChunkCache::move_out(Entry entry, std::list<PlacedChunk>& to) {
    bytes_ -= cost_of(*entry->chunk);
    index_.erase(entry->pos);
    to.splice(to.end(), by_use_, entry);
}

}  // namespace karst
