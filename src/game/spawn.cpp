#include "game/spawn.hpp"

#include "world/queries.hpp"

namespace karst {
namespace {

constexpr int search_radius = 6;  ///< Chunks.

/// The result of `search(chunk x, chunk z)` for the nearest ring of chunks that has one.
template <class Search>
std::optional<VoxelPos> search_outwards(Search search) {
    for (int ring = 0; ring <= search_radius; ++ring) {
        for (int z = -ring; z <= ring; ++z) {
            for (int x = -ring; x <= ring; x += std::abs(z) == ring ? 1 : 2 * ring) {
                if (const auto found = search(x, z)) return found;
            }
        }
    }
    return std::nullopt;
}

/// On top of a column whose neighbours, out to `level_radius`, are within a block of its height.
std::optional<VoxelPos> open_ground(const World& world, int chunk_x, int chunk_z,
                                    int level_radius) {
    const ChunkBox all = chunks_of(world_box);
    const auto highest = world.skip_air({chunk_x, all.max.y, chunk_z}, all.min.y);
    if (!highest) return std::nullopt;
    // Where bounds prove no sky, look for it below a height that suits most recipes.
    const std::int32_t sky = highest->y == all.max.y ? 255 : voxels_of(*highest).max.y + 2;
    const auto tops = find_tops(world, chunk_x, chunk_z, -world_limit, sky);

    const auto height = [&](VoxelPos column) -> std::optional<std::int64_t> {
        const ColumnTop top = tops[index_in_chunk(column)];
        return top.material != Material::air && top.y <= sky - 2 ? std::optional(top.y)
                                                                 : std::nullopt;
    };
    std::optional<VoxelPos> found;
    const VoxelBox columns{{level_radius, 0, level_radius},
                           {chunk_edge - 1 - level_radius, 0, chunk_edge - 1 - level_radius}};
    columns.for_each([&](VoxelPos column) {
        const auto y = height(column);
        if (found || !y) return;
        bool level = true;
        VoxelBox{column.moved(-level_radius, 0, -level_radius),
                 column.moved(level_radius, 0, level_radius)}
            .for_each([&](VoxelPos near) {
                const auto other = height(near);
                level = level && other && std::abs(*other - *y) <= 1;
            });
        if (level)
            found = origin_of({chunk_x, 0, chunk_z})
                        .moved(column.x, static_cast<int>(*y) + 1, column.z);
    });
    return found;
}

std::optional<VoxelPos> cave_floor(const World& world, int chunk_x, int chunk_z) {
    VoxelReader reader(world);
    std::optional<VoxelPos> found;
    for (int i = 0; i < 16 && !found; ++i) {
        const ChunkPos pos{chunk_x, i % 2 == 0 ? i / 2 : -1 - i / 2, chunk_z};
        if (const ChunkRef chunk = world.chunk(pos); chunk->is_uniform() && !chunk->is_air())
            continue;
        voxels_of(pos).for_each([&](VoxelPos p) {
            if (!found && !reader.is_solid(p) && reader.is_solid(p.moved(0, -1, 0)) &&
                !reader.is_solid(p.moved(0, 1, 0)))
                found = p;
        });
    }
    return found;
}

}  // namespace

Vec3 find_spawn(const World& world) {
    auto place = search_outwards([&](int x, int z) { return open_ground(world, x, z, 4); });
    if (!place) place = search_outwards([&](int x, int z) { return open_ground(world, x, z, 0); });
    if (!place) place = search_outwards([&](int x, int z) { return cave_floor(world, x, z); });
    return corner_of(place.value_or(VoxelPos{})) + Vec3(0.5, 0, 0.5);
}

}  // namespace karst
