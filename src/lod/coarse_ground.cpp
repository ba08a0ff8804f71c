#include "lod/coarse_ground.hpp"
#include "terrain/material_masks.hpp"
#include "terrain/terrain_sampler.hpp"

namespace karst {

namespace {

std::vector<Flood> at_their_surfaces(std::vector<Flood> floods, Tape& tape) {
    for (Flood& flood : floods)
        flood.where = tape.substitute(flood.where, Tape::y, tape.constant(flood.y + 0.5));
    return floods;
}

}  // namespace

CoarseGround::CoarseGround(const Recipe& recipe, int level)
    : recipe_(recipe),
      step_(LodNode{level}.step()),
      tape_(recipe.tape.coarsened(step_)),
      floods_(at_their_surfaces(recipe.floods, tape_)),
      evaluator_(tape_, {step_, 0}) {}

Coverage CoarseGround::prove(VoxelPos lowest) {
    // A finer level may find the ground this many cells from where this one does.
    constexpr int margin = 8;
    const VoxelBox box{lowest.along(1, -margin),
                       lowest.moved(chunk_edge - 1, chunk_edge - 1 + margin, chunk_edge - 1)};
    const double bottom = box.min.y * step_, top = box.max.y * step_;
    if (recipe_.floor && recipe_.floor->y >= top) return Coverage::all;
    const NodeId river = recipe_.waters ? recipe_.waters->river : Tape::zero;
    const bool has_rivers = recipe_.waters && evaluator_.bounds(river, box).high >= bottom;
    const bool has_floor = recipe_.floor && recipe_.floor->y >= bottom;
    bool is_dry =
        std::ranges::all_of(floods_, [&](const Flood& flood) { return flood.y < bottom; });
    if (is_dry && !has_rivers && !has_floor && evaluator_.bounds(recipe_.solid, box).high <= 0)
        return Coverage::none;

    evaluator_.set_tile(lowest.x, lowest.z);
    const Interval solid = evaluator_.tile_bounds(recipe_.solid, box.min.y, box.max.y);
    is_dry = true;
    for (const Flood& flood : floods_) {
        if (flood.y < bottom) continue;
        const Interval covers = evaluator_.tile_bounds(flood.where, 0, 0);
        if (flood.y >= top && covers.low > 0) return Coverage::all;
        is_dry = is_dry && covers.high <= 0;
    }
    if (solid.high <= 0 && !has_floor && is_dry &&
        (!has_rivers || evaluator_.tile_bounds(river, 0, 0).high < bottom))
        return Coverage::none;

    RowSet all;
    all.fill(~0U);
    return solid.low > 0 && !any(shafts_at(box.max.y, all)) ? Coverage::all : Coverage::some;
}

RowSet CoarseGround::shafts_at(std::int32_t y, RowSet wanted) {
    constexpr int slab = 8, deepest = 256;
    RowSet open{};
    for (int up = 0; up < deepest && any(wanted); up += up == 0 ? 1 : slab) {
        std::array<std::uint32_t, std::size_t{slab} * chunk_edge> solid, carved;
        const std::size_t rows = up == 0 ? chunk_edge : solid.size();
        evaluator_.test(recipe_.solid, y + up, std::span(solid).first(rows));
        evaluator_.test(recipe_.carved, y + up, std::span(carved).first(rows));
        for (std::size_t row = 0; row < rows; ++row) {
            open[row % chunk_edge] |= wanted[row % chunk_edge] & ~solid[row];
            wanted[row % chunk_edge] &= solid[row] & carved[row];
        }
    }
    return open;
}

void CoarseGround::carve(VoxelPos lowest, ChunkDensities& densities) {
    ChunkDensities hollow;
    if (distances_.sample(evaluator_, recipe_.carved, lowest, SdfSampler::Trust::tile, hollow) ==
        Coverage::none)
        return;
    RowSet open;
    for (std::size_t z = 0; z < chunk_edge; ++z)
        open[z] = mark_inside(&hollow[chunk_volume - chunk_area + z * chunk_edge]);
    open = shafts_at(lowest.y + chunk_edge, open);
    for (int row = chunk_area - 1; row >= 0; --row) {
        Density* here = &densities[row * chunk_edge];
        const Density* taken = &hollow[row * chunk_edge];
        const std::uint32_t carved = mark_inside(taken), solid = mark_inside(here);
        std::uint32_t& shaft = open[row % chunk_edge];
        shaft = ~solid | (shaft & carved);
        for_each_bit(solid & (shaft | ~carved),
                     [&](int x) { here[x] = carved_density(here[x], taken[x]); });
    }
}

void CoarseGround::add_rivers(Operand levels, VoxelPos lowest, ChunkDensities& densities) const {
    for (int column = 0; column < chunk_area; ++column) {
        const double top = drawn_level(levels[column]) / step_ - lowest.y;
        for (int layer = 0; layer < chunk_edge && layer < top + density_reach; ++layer) {
            Density& density = densities[layer * chunk_area + column];
            density = std::max(density, density_at_depth(top - layer));
        }
    }
}

void CoarseGround::add_flood(const Flood& flood, VoxelPos lowest, ChunkDensities& densities) {
    if (flood.y < (lowest.y - density_reach) * step_) return;
    const Operand covers = evaluator_.flat_values(flood.where);
    for (int layer = 0; layer < chunk_edge; ++layer) {
        const Density level =
            density_at_depth((flood.y + liquid_height) / step_ - lowest.y - layer);
        for (int column = 0; column < chunk_area; ++column) {
            if (Density& density = densities[layer * chunk_area + column]; covers[column] > 0)
                density = std::max(density, level);
        }
    }
}

Coverage CoarseGround::sample(LodNode lod_node, ChunkDensities& out) {
    const auto index = [&](std::int32_t chunk) {
        return (chunk >> lod_node.level) * LodNode::cells - 1;
    };
    const VoxelPos lowest{index(lod_node.first.x), index(lod_node.first.y),
                          index(lod_node.first.z)};
    if (const Coverage proved = prove(lowest); proved != Coverage::some) {
        out.fill(proved == Coverage::all ? deep_inside : far_outside);
        return proved;
    }
    distances_.sample(evaluator_, recipe_.density, lowest, SdfSampler::Trust::tile, out);
    cut_at_top(recipe_, out, lowest.y, step_);
    carve(lowest, out);
    fill_to_floor(recipe_, out, lowest.y, step_);
    if (recipe_.waters) add_rivers(evaluator_.flat_values(recipe_.waters->river), lowest, out);
    for (const Flood& flood : floods_) add_flood(flood, lowest, out);
    return Coverage::some;
}

}  // namespace karst
