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

void take_land(const LandGrid& grid, Massif& massif) {
    massif.cells = grid.cells;
    massif.origin = glm::floor(grid.nodes[0].position);
    massif.vertices.reserve(grid.nodes.size());
    massif.splits.resize(grid.nodes.size());
    for (int i = 0; const LandNode& node : grid.nodes) {
        // Streams run a little below their nodes, between banks.
        constexpr float incision = 0.8F;
        massif.vertices.push_back({node.position - massif.origin,
                                   {node.height + incision, wetness_of(node.area), node.rise,
                                    std::max(node.distance, 0.F)}});
        if (i % grid.side() < grid.cells && i / grid.side() < grid.cells)
            massif.splits[i] = is_split_from(grid, i);
        ++i;
    }
}

/// A massif between checkpoints.
struct Shaping {
    Shaping(const DrainageSettings& settings, const Valleys& valleys, glm::ivec2 place)
        : columns(settings.tape), random(random_at(settings.seed, {place.x, 4, place.y})) {
        for (int side = 0; side < 4; ++side)
            rim[side] = valleys.valley(place + glm::ivec2(side == 3 ? 1 : 0, side == 1 ? 1 : 0),
                                       side / 2, columns);
    }

    Columns columns;
    Random random;
    Rim rim;
    Unfinished erosion;
    LandGrid grid;  ///< It has no cells until it is eroded.
    std::optional<Conduits> routed;
};

}  // namespace

Massif make_massif(const DrainageSettings& settings, const LatticeWarp& warp,
                   const Valleys& valleys, glm::ivec2 place, int cells, Unfinished& unfinished) {
    auto& made = unfinished.state<Shaping>(settings, valleys, place);
    LandGrid& grid = made.grid;
    if (grid.cells == 0) {
        grid = erode(settings, warp, place, made.rim, cells, made.columns, made.erosion);
        made.erosion = {};
        lay_water(grid, settings, made.random.next());
        checkpoint();
    }
    if (!made.routed) {
        made.routed = route_water(grid, settings, made.random.next(), made.columns);
        checkpoint();
    }
    Conduits& routed = made.routed.value();
    measure_from_streams(grid, settings);
    Massif massif{.reaches = trace_reaches(grid, made.rim, settings, made.random.next())};
    massif.reaches.insert(massif.reaches.end(), routed.reaches.begin(), routed.reaches.end());
    massif.reaches.shrink_to_fit();

    const auto land = [&](glm::dvec2 point) {
        warp.to_lattice({&point, 1});
        const glm::ivec2 node(glm::floor(
            (point / (1.0 * settings.spacing) - glm::dvec2(place)) * (1.0 * cells) + 0.5));
        return std::min({node.x, node.y, cells - node.x, cells - node.y}) < 2
                   ? -largest_value
                   : lowest_near(grid, node.y * grid.side() + node.x, settings.beds);
    };
    massif.legs = sweep_passages(routed, land, made.random.next());
    massif.legs.shrink_to_fit();
    massif.conduits = std::move(routed.points);
    take_land(grid, massif);
    return massif;
}

}  // namespace karst
