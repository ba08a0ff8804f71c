#include "terrain/shafts.hpp"

#include "field/columns.hpp"
#include "field/evaluator.hpp"
#include "terrain/site_planner.hpp"

namespace karst {

std::int32_t highest_in_shafts(const Recipe& recipe, ChunkPos from,
                               std::span<const std::uint32_t, chunk_edge> columns) {
    const VoxelBox chunk = voxels_of(from), near = recipe.roots_near(chunk);
    const std::int32_t tall = near.max.y - chunk.max.y;
    const auto is_shaft = [&](VoxelPos p) {
        return chunk.contains(p) && (columns[p.z - chunk.min.z] >> (p.x - chunk.min.x) & 1) != 0;
    };
    // Scattered shapes grow where another column turns from rock to air, and may reach into a
    // shaft.
    std::vector<VoxelPos> positions;
    VoxelBox{{near.min.x, chunk.min.y, near.min.z}, {near.max.x, chunk.min.y, near.max.z}}.for_each(
        [&](VoxelPos p) {
            if (is_shaft(p) || !recipe.scatters.empty()) positions.push_back(p);
        });
    Columns bounds(recipe.tape);
    bounds.set(positions);

    std::int32_t highest = -world_limit - 4 * chunk_edge;
    for (const Flood& flood : recipe.floods) {
        if (recipe.materials[flood.material].shades_sky()) highest = std::max(highest, flood.y);
    }
    highest = std::max(highest, top_of_sites(recipe, chunk).value_or(highest));
    if (recipe.waters && recipe.materials[recipe.waters->material].shades_sky())
        highest = std::max(
            highest,
            static_cast<std::int32_t>(std::ceil(
                bounds.over(recipe.waters->level, std::nullopt, highest, chunk.max.y).high)));
    for (const Rooms& rooms : recipe.rooms) {
        if (rooms.lowest() <= chunk.max.y) highest = std::max(highest, rooms.highest());
    }
    for (std::size_t i = 0; i < positions.size() && highest < chunk.max.y; ++i) {
        const auto is_quiet_above = [&](std::int32_t y) {
            const Interval range = bounds.over(recipe.ground, i, y + 1 - tall, near.max.y);
            return range.high <= 0 || (range.low > 0 && !is_shaft(positions[i]));
        };
        if (is_quiet_above(highest)) continue;
        std::int32_t quiet = chunk.max.y;
        while (std::int64_t{quiet} - highest > 1) {
            const auto middle = static_cast<std::int32_t>((std::int64_t{quiet} + highest) >> 1);
            (is_quiet_above(middle) ? quiet : highest) = middle;
        }
        highest = quiet;
    }
    return highest;
}

double densest_in(const Recipe& recipe, ChunkPos pos) {
    return Evaluator(recipe.tape).bounds(recipe.ground, voxels_of(pos)).high;
}

std::int32_t highest_denser(const Recipe& recipe, ChunkPos from, double ceiling,
                            std::int32_t lowest) {
    Evaluator evaluator(recipe.tape);
    std::int32_t thin = from.y + 1;
    while (thin - lowest > 1) {
        const std::int32_t middle = lowest + (thin - lowest) / 2;
        const VoxelBox box{origin_of({from.x, middle - 1, from.z}),
                           voxels_of(from.along(1, 1)).max};
        // Bounds over a long way are a little looser than over one chunk.
        (!meets_structures(recipe, box) &&
                 evaluator.bounds(recipe.ground, box).high <= ceiling * 1.01
             ? thin
             : lowest) = middle;
    }
    return lowest;
}

}  // namespace karst
