#include "landform/massif.hpp"

#include "voxel/random.hpp"

namespace karst {
namespace {

/// From 0 on a ridge to 1 where a square kilometre drains, about as the logarithm of the area.
float wetness_of(float area) {
    const float root = std::sqrt(std::sqrt(std::sqrt(std::sqrt(area))));
    return std::clamp((root - 1.414F) / (2.371F - 1.414F), 0.F, 1.F);
}

/// Along a channel if one crosses the cell, and else along the more level diagonal.
bool is_split_from(const LandGrid& grid, int a) {
    const int b = a + 1, c = a + grid.side(), d = c + 1;

    const auto tilt = [&](int one, int other) {
        return std::abs(grid.nodes[one].height - grid.nodes[other].height);
    };
    return grid.joins(a, d) || (!grid.joins(b, c) && tilt(a, d) < tilt(b, c));
}

}  // namespace

Massif::Massif(const DrainageSettings& settings, const LatticeWarp& warp, const Valleys& valleys,
               glm::ivec2 place, int its_cells)
    : cells(its_cells) {
    Columns columns(settings.tape);
    const auto rim = std::make_unique<Rim>();  // Some threads have little stack.
    for (int side = 0; side < 4; ++side)
        (*rim)[side] = valleys.valley(place + glm::ivec2(side == 3 ? 1 : 0, side == 1 ? 1 : 0),
                                      side / 2, columns);
    LandGrid grid = erode(settings, warp, place, *rim, cells, columns);

    Random random = random_at(settings.seed, {place.x, 4, place.y});
    lay_water(grid, settings, random.next());
    Conduits routed = route_water(grid, settings, random.next(), columns);
    measure_from_streams(grid, settings);
    reaches = trace_reaches(grid, *rim, settings, random.next());

    reaches.insert(reaches.end(), routed.reaches.begin(), routed.reaches.end());
    const auto land = [&](glm::dvec2 point) {
        warp.to_lattice({&point, 1});
        const glm::ivec2 node(glm::floor(
            (point / (1.0 * settings.spacing) - glm::dvec2(place)) * (1.0 * cells) + 0.5));
        return std::min({node.x, node.y, cells - node.x, cells - node.y}) < 2
                   ? -largest_value
                   : lowest_near(grid, node.y * grid.side() + node.x, settings.beds);
    };
    legs = sweep_passages(routed, land, random.next());
    conduits = std::move(routed.points);

    origin = glm::floor(grid.nodes[0].position);
    vertices.reserve(grid.nodes.size());
    splits.resize(grid.nodes.size());
    for (int i = 0; const LandNode& node : grid.nodes) {
        // Streams run a little below their nodes, between banks.
        constexpr float incision = 0.8F;
        vertices.push_back({node.position - origin,
                            {node.height + incision, wetness_of(node.area), node.rise,
                             std::max(node.distance, 0.F)}});
        if (i % grid.side() < cells && i / grid.side() < cells) splits[i] = is_split_from(grid, i);
        ++i;
    }
    reaches.shrink_to_fit();
    legs.shrink_to_fit();
}

}  // namespace karst
