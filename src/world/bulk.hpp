// Boxes of voxels to and from a caller's arrays, which run x fastest, then z, then y.
#pragma once
#include "world/world.hpp"

namespace karst {

inline constexpr double max_read_chunks = 1 << 22;

/// The place of `p` in an array of the box.
constexpr std::int64_t index_in(const VoxelBox& box, VoxelPos p) {
    return ((std::int64_t{p.y} - box.min.y) * box.size(2) + (std::int64_t{p.z} - box.min.z)) *
               box.size(0) +
           (std::int64_t{p.x} - box.min.x);
}

/// Fills `out` on the workers. `reader_for(ChunkPos)` returns a function from an index in that
/// chunk to a value.
template <class Value, class ReaderFor>
void read_box(const World& world, const VoxelBox& box, Value* out, ReaderFor reader_for) {
    std::vector<ChunkPos> chunks = list_chunks(box, max_read_chunks, "a read");
    // Terrain and light are made fastest down a column.
    std::ranges::sort(chunks, {}, [](ChunkPos pos) { return std::tuple(pos.z, pos.x, -pos.y); });
    world.editor().in_parallel("reading", chunks.size(), [&](std::size_t i) {
        const auto read = reader_for(chunks[i]);
        const VoxelBox part = box.clipped(voxels_of(chunks[i]));
        VoxelBox{part.min, {part.min.x, part.max.y, part.max.z}}.for_each([&](VoxelPos first) {
            Value* row = out + index_in(box, first);
            for (int x = 0, index = index_in_chunk(first); x <= part.max.x - part.min.x; ++x)
                row[x] = read(index + x);
        });
    });
}

/// A material that leaves its voxel as it is.
inline constexpr std::uint16_t keep_voxel = 0xffff;

/// The edit that gives a box these materials. `depths` is empty, or has for each voxel the metres
/// by which its centre is inside smooth rock. Throws InputError for a value that cannot be.
[[nodiscard]] Edit box_write(const World& world, const VoxelBox& box,
                             std::span<const std::uint16_t> materials,
                             std::span<const float> depths);

}  // namespace karst
