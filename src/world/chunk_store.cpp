#include "world/chunk_store.hpp"

#include <fmt/core.h>
#include <utility>
#include "core/eager_lock.hpp"

#include "core/profiler.hpp"

namespace karst {

Warning damage_warning(ChunkPos pos) {
    const auto [low, high] = voxels_of(pos);
    return {{},
            fmt::format("the saved edits in {},{},{},{},{},{} cannot be read; untouched terrain "
                        "stands in for them, and cannot be edited",
                        low.x, low.y, low.z, high.x, high.y, high.z),
            "the host can restore a backup, or stop and run `karst check FILE -o NEW.karst`; the "
            "damaged bytes are kept"};
}

ChunkRef ChunkStore::load(ChunkPos pos) const {
    try {
        if (ChunkRef saved = is_damaged(pos) ? nullptr : saver_.find(pos)) {
            ++loads_;
            return saved;
        }
    } catch (const Error& error) {
        if (!survives_damage_) throw;
        std::unique_lock lock(mutex_);
        const bool is_news = damaged_.insert(pos).second;
        lock.unlock();
        const Warning warning = damage_warning(pos);
        if (is_news)
            warnings_.add({error.where(), error.cause() + ", so " + warning.cause, warning.remedy});
    }
    return generate(pos);
}

bool ChunkStore::is_damaged(ChunkPos pos) const {
    if (!survives_damage_) return false;
    const std::lock_guard lock(mutex_);
    return damaged_.contains(pos);
}

std::vector<ChunkPos> ChunkStore::damaged() const {
    const std::lock_guard lock(mutex_);
    return {damaged_.begin(), damaged_.end()};
}

ChunkRef ChunkStore::chunk(ChunkPos pos) const {
    std::unique_lock lock(mutex_);
    for (;;) {
        if (ChunkRef cached = cache_.find(pos)) return cached;
        const std::uint64_t revision = revision_;
        lock.unlock();
        ChunkRef made = load(pos);
        lock.lock();
        // An edit in the meantime may have made it stale.
        if (revision == revision_ || !saver_.is_edited(pos)) {
            cache_.put(pos, made);
            lock.unlock();
            checkpoint();
            return made;
        }
    }
}

ChunkRef ChunkStore::generate(ChunkPos pos) const {
    const ProfileZone zone("generate chunk");
    ++loads_;
    return generators_.use(
        [&](Generator& g) { return std::make_shared<const Chunk>(g.generate(pos)); });
}

std::array<ChunkRef, 27> ChunkStore::chunks_around(ChunkPos pos) const {
    std::array<ChunkRef, 27> chunks;
    for (int i = 0; i < 27; ++i) {
        // Up each column in turn, which suits the generator.
        const ChunkPos step{i / 3 % 3 - 1, i % 3 - 1, i / 9 - 1};
        chunks[index_around(step)] = chunk(pos.moved(step.x, step.y, step.z));
    }
    return chunks;
}

ChunkRef ChunkStore::find(ChunkPos pos) const {
    const auto lock = eager_lock(mutex_);
    return cache_.find(pos);
}

ChunkRef ChunkStore::find_untouched(ChunkPos pos) const {
    const std::lock_guard lock(mutex_);
    return (is_edited(pos) ? untouched_ : cache_).find(pos);
}

ChunkRef ChunkStore::untouched(ChunkPos pos) const {
    if (ChunkRef found = find_untouched(pos)) return found;
    ChunkRef made = is_edited(pos) ? nullptr : chunk(pos);
    // The first edit to it may have come between.
    if (!is_edited(pos)) return made;
    made = generate(pos);
    const std::lock_guard lock(mutex_);
    untouched_.put(pos, made);
    return made;
}

void ChunkStore::prefetch_one(ChunkPos pos, bool with_untouched) {
    std::exception_ptr failure;
    try {
        (void)chunk(pos);
        if (with_untouched) (void)untouched(pos);
    } catch (const GivenUp&) {
        throw;
    } catch (...) {
        failure = std::current_exception();
    }
    const std::lock_guard lock(mutex_);
    if (failure) prefetch_failure_ = failure;
    prefetching_.erase(pos);
}

bool ChunkStore::prefetch(const ChunkBox& chunks, bool with_untouched) {
    const ProfileZone zone("check residents");
    bool is_resident = true;
    // A job for each column, as a generator keeps what a column's chunks share.
    std::map<std::pair<std::int32_t, std::int32_t>, std::vector<ChunkPos>> columns;
    auto lock = eager_lock(mutex_);
    if (prefetch_failure_) std::rethrow_exception(std::exchange(prefetch_failure_, nullptr));
    chunks.for_each([&](ChunkPos pos) {
        if (cache_.find(pos) && (!with_untouched || untouched_.find(pos) || !is_edited(pos)))
            return;
        is_resident = false;
        if (prefetching_.insert(pos).second) columns[{pos.x, pos.z}].push_back(pos);
    });
    lock.unlock();
    for (auto& column : columns) {
        tasks_.start_restartable("prefetch", Priority::urgent,
                                 [this, with_untouched, wanted = std::move(column.second),
                                  next = std::size_t{0}]() mutable {
                                     for (; next < wanted.size(); ++next)
                                         prefetch_one(wanted[next], with_untouched);
                                 });
    }
    return is_resident;
}

std::optional<ChunkPos> ChunkStore::skip_air(ChunkPos pos, std::int32_t lowest) const {
    const std::int32_t generated = generators_.use([&, pos](Generator& generator) mutable {
        const std::int32_t highest = std::min(pos.y, generator.ceiling(pos) >> chunk_shift);
        if (highest < lowest) return highest;
        pos.y = highest;
        if (!generator.is_surely_air(voxels_of(pos))) return pos.y;
        // Bisects for the lowest chunk from which everything up to `pos` is air.
        std::int32_t unproved = lowest - 1, air = pos.y + 1;
        while (air - unproved > 1) {
            const std::int32_t middle = unproved + (air - unproved) / 2;
            (generator.is_surely_air({origin_of({pos.x, middle, pos.z}), voxels_of(pos).max})
                 ? air
                 : unproved) = middle;
        }
        return air - 1;
    });
    pos.y = std::max(generated, saver_.highest_edited(pos).value_or(generated));
    return pos.y >= lowest ? std::optional(pos) : std::nullopt;
}

void ChunkStore::put(std::span<const PlacedChunk> edited, WorldClock clock) {
    const std::lock_guard lock(mutex_);
    for (const auto& [pos, next] : edited) {
        // Liquids compare a chunk with its generated self, which this is until its first edit.
        if (ChunkRef old = cache_.find(pos); old && materials().has_liquid() && !is_edited(pos))
            untouched_.put(pos, std::move(old));
    }
    saver_.put(edited, std::move(clock));
    for (const auto& [pos, next] : edited) cache_.put(pos, next);
    ++revision_;
}

void ChunkStore::clear() {
    tasks_.cancel();
    prefetching_.clear();
    generators_.clear();
    cache_.clear();
    untouched_.clear();
}

void ChunkStore::release_beyond(ChunkPos centre, int radius) const {
    // In parts, so that nothing waits long for the lock.
    for (std::size_t part = 0; part < ChunkCache::parts; ++part) {
        std::list<PlacedChunk> released;
        const std::lock_guard lock(mutex_);
        released = cache_.take_beyond(centre, radius, part);
        released.splice(released.end(), untouched_.take_beyond(centre, radius, part));
    }
}

std::size_t ChunkStore::cached_bytes() const {
    const std::lock_guard lock(mutex_);
    return cache_.bytes();
}

std::vector<ChunkPos> list_chunks(const VoxelBox& box, double limit, std::string_view what) {
    if (box.empty()) return {};
    const ChunkBox chunks = chunks_of(box);
    if (chunks.volume() > limit) {
        throw InputError(
            {},
            fmt::format(
                "this touches {:.0f} chunks of 32 x 32 x 32 voxels, and the limit for {} is {}",
                chunks.volume(), what, limit),
            fmt::format("split it into parts; a cube of {} m always fits",
                        (std::floor(std::cbrt(limit + 0.5)) - 1) * chunk_edge));
    }
    // Column by column, as a generator keeps what a column's chunks share.
    std::vector<ChunkPos> positions;
    ChunkBox{chunks.min, {chunks.max.x, chunks.min.y, chunks.max.z}}.for_each([&](ChunkPos pos) {
        for (; pos.y <= chunks.max.y; ++pos.y) positions.push_back(pos);
    });
    return positions;
}

}  // namespace karst
