#include "world/sky_scan.hpp"

#include "terrain/shafts.hpp"
#include "terrain/site_planner.hpp"
#include "world/chunk_store.hpp"

namespace karst {
namespace {

constexpr ChunkBox all_chunks = chunks_of(world_box).grown(2);
constexpr std::int32_t no_top = origin_of(all_chunks.min).y - chunk_edge;

}  // namespace

SkyScan::SkyScan(std::int32_t chunk_x, std::int32_t chunk_z)
    : next_{chunk_x, chunks_of(world_box).max.y, chunk_z} {
    tops_.fill(no_top);
    open_.fill(~0U);
}

void SkyScan::close_columns(const RowMask& shading) {
    for (int z = 0; z < chunk_edge; ++z) {
        for (int y = chunk_edge - 1; y >= 0 && open_[z] != 0; --y) {
            const std::uint32_t found = open_[z] & shading[y * chunk_edge + z];
            for_each_bit(found, [&](int x) { tops_[z * chunk_edge + x] = origin_of(next_).y + y; });
            open_[z] ^= found;
        }
    }
}

bool SkyScan::descend(const ChunkStore& chunks, std::int32_t chunk_y, bool may_load) {
    const auto skip_to = [&](std::int32_t y) {
        next_.y = std::max(std::min(y, next_.y),
                           chunks.highest_edited(next_).value_or(all_chunks.min.y - 1));
    };
    while (!reaches(chunk_y)) {
        // Bounds for single columns cost more, but see down shafts and along endless walls.
        if (looks_ % 8 == 7)
            skip_to(highest_in_shafts(chunks.recipe(), next_, open_) >> chunk_shift);
        if (looks_ >= patience && next_.y >= trusted_height / chunk_edge)
            skip_to(
                highest_denser(chunks.recipe(), next_, ceiling_, trusted_height / chunk_edge - 1));
        const std::optional<ChunkPos> found = chunks.skip_air(next_, all_chunks.min.y);
        next_.y = found ? found->y : all_chunks.min.y - 1;
        if (reaches(chunk_y)) break;
        const ChunkRef chunk = may_load ? chunks.chunk(next_) : chunks.find(next_);
        if (!chunk) return false;

        // Edits and structures come to an end, so they need no limit.
        const bool has_end = chunks.highest_edited(next_) == next_.y ||
                             meets_structures(chunks.recipe(), voxels_of(next_));
        if (!has_end && ++looks_ == patience) ceiling_ = densest_in(chunks.recipe(), next_);
        close_columns(chunk->mark([&](Material m) {
            return looks_ > 2 * patience || chunks.materials()[m].shades_sky();
        }));
        next_.y = open_ == RowSet{} ? all_chunks.min.y - 1 : next_.y - 1;
    }
    return true;
}

bool SkyScan::depends_on(const VoxelBox& box) const {
    VoxelBox columns = box.clipped(voxels_of({next_.x, chunk_of(box.max).y, next_.z}));
    columns.min.y = columns.max.y = 0;
    return reaches(chunk_of(box.max).y) && columns.any_of([&](VoxelPos column) {
        return tops_[index_in_chunk(column)] <= box.max.y;
    });
}

void SkyScan::restart(std::int32_t chunk_y) {
    const std::int32_t from = std::max({chunk_y, next_.y, std::ranges::max(tops_) >> chunk_shift});
    *this = SkyScan(next_.x, next_.z);
    next_.y = from;
}

}  // namespace karst
