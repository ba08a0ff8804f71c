#pragma once
#include "world/world.hpp"

namespace karst {

/// How many cubes of `side` voxels it takes to cover a box.
[[nodiscard]] inline double count_tiles(const VoxelBox& box, int side) {
    const auto along = [&](int axis) {
        return std::ceil(static_cast<double>(box.size(axis)) / side);
    };
    return along(0) * along(1) * along(2);
}

/// Those cubes, from the box's lowest corner, and cut off at its far sides.
[[nodiscard]] inline std::vector<VoxelBox> tiles_of(const VoxelBox& box, int side) {
    std::vector<VoxelBox> tiles;
    VoxelPos last;
    for (int axis = 0; axis < 3; ++axis)
        last[axis] = static_cast<std::int32_t>((box.size(axis) - 1) / side);
    VoxelBox{{}, last}.for_each([&](VoxelPos step) {
        VoxelBox& tile = tiles.emplace_back();
        for (int axis = 0; axis < 3; ++axis) {
            const std::int64_t first = box.min[axis] + std::int64_t{step[axis]} * side;
            tile.min[axis] = static_cast<std::int32_t>(first);
            tile.max[axis] =
                static_cast<std::int32_t>(std::min<std::int64_t>(first + side - 1, box.max[axis]));
        }
    });
    return tiles;
}

/// A parallel for, in rounds, so that `report` is called on this thread.
inline void in_rounds(const World& world, std::size_t count,
                      const std::function<void(double)>& report,
                      const std::function<void(std::size_t)>& work) {
    const std::size_t round = 64 * static_cast<std::size_t>(world.jobs().threads());
    for (std::size_t first = 0; first < count; first += round) {
        report(static_cast<double>(first) / static_cast<double>(count));
        world.jobs().for_each(std::min(round, count - first),
                              [&](std::size_t i) { work(first + i); });
    }
}

/// Runs `make(ChunkPos)` on the workers for each chunk that `box` touches, and gives the results to
/// `use` in order, on this thread. Only a few are held at once. `report` is told the part done.
template <class Make, class Use>
void in_batches(const World& world, const VoxelBox& box, const std::function<void(double)>& report,
                Make make, Use use) {
    // In strips narrow enough that the chunks round one row are still at hand for the next.
    constexpr int strip = 16, tall = 16;
    const std::size_t batch = 32 * static_cast<std::size_t>(std::min(world.jobs().threads(), 16));
    const ChunkBox chunks = chunks_of(box);
    std::vector<ChunkPos> positions;
    double done = 0;
    const auto flush = [&] {
        std::vector<decltype(make(ChunkPos{}))> results(positions.size());
        world.jobs().for_each(positions.size(),
                              [&](std::size_t i) { results[i] = make(positions[i]); });
        for (const auto& result : results) use(result);
        done += static_cast<double>(positions.size());
        positions.clear();
        report(done / chunks.volume());
    };
    for (ChunkPos first = chunks.min; first.y <= chunks.max.y; first.y += tall) {
        for (first.x = chunks.min.x; first.x <= chunks.max.x; first.x += strip) {
            ChunkBox{first, {std::min(first.x + strip - 1, chunks.max.x), first.y, chunks.max.z}}
                .for_each([&](ChunkPos pos) {
                    for (; pos.y <= std::min(first.y + tall - 1, chunks.max.y); ++pos.y)
                        positions.push_back(pos);
                    if (positions.size() >= batch) flush();
                });
        }
    }
    flush();
}

}  // namespace karst
