#include "landform/streams.hpp"

#include <ranges>

#include "voxel/random.hpp"

namespace karst {
namespace {

bool is_wet(const LandNode& node, const DrainageSettings& settings) {
    return node.is_lake || node.flow >= settings.source;
}

/// Adds the water from one node down to the next.
void add_reaches(const LandNode& node, const LandNode& next, const DrainageSettings& settings,
                 double cell, Random& random, std::vector<Reach>& reaches) {
    // A lake's reaches are wider than the cells, and so leave no gaps between its nodes.
    const double pool = node.is_lake ? 0.85 * cell : node.is_sink ? 4.5 : 0;
    if (pool > 0)
        reaches.push_back({node.position,
                           node.is_lake && next.is_lake ? next.position : node.position, node.level,
                           0, static_cast<float>(pool), 1.5F, 0, true});
    if (node.is_sink || node.flow < settings.source || (node.is_lake && next.is_lake)) return;
    const double top = node.level, drop = top - next.level,
                 half_width = settings.half_width(node.flow);
    const auto add = [&](glm::dvec2 from, glm::dvec2 to, double level, double fall) {
        reaches.push_back({from, to, level, fall, static_cast<float>(half_width),
                           static_cast<float>(std::min(0.7 + 0.22 * half_width, 4.0)),
                           static_cast<float>(fall / (glm::distance(from, to) + 0.1)), false,
                           node.base});
    };
    if (pool == 0 && half_width > 2.5) return add(node.position, next.position, top, drop);
    // A brook wanders between its nodes, and takes its fall unevenly. None falls within its pool.
    const glm::dvec2 way = next.position - node.position;
    const glm::dvec2 middle =
        node.position + (pool > 0
                             ? way * std::min(pool / (glm::length(way) + 0.1), 0.8)
                             : way / 2.0 + glm::dvec2(-way.y, way.x) * random.real(-0.13, 0.13));
    const double upper = pool > 0 ? 0 : drop * random.real(0.15, 0.85);
    add(node.position, middle, top, upper);
    add(middle, next.position, top - upper, drop - upper);
}

}  // namespace

void lay_water(LandGrid& grid, const DrainageSettings& settings, std::uint64_t seed) {
    constexpr float tarn_rise = 6, tarn_reach = 70;
    // For a node in a tarn, the metres of that which are left beyond it.
    std::vector<float> left(grid.nodes.size());
    for (const int i : std::views::reverse(grid.order)) {
        LandNode& node = grid.nodes[i];
        const LandNode& next = grid.nodes[node.receiver];
        node.level = std::max(node.height, next.level);
        node.is_lake = next.is_lake && node.height < next.level;
        const auto length = static_cast<float>(grid.length(i, node.receiver));
        if (left[node.receiver] > length && node.height < next.level + tarn_rise) {
            left[i] = left[node.receiver] - length;
            node.level = next.level;
        } else if (!next.is_lake && node.area > 1.5 * settings.source &&
                   node.area < 8 * settings.source && grid.depth_of(i) > 6 &&
                   grid.cells == massif_cells && Random(seed + i).real() < 0.03 * settings.lakes) {
            const double surface = std::floor(settings.beds.mapped(node.level));
            const auto level = static_cast<float>(settings.beds.plain(surface));
            if (level <= next.level) continue;
            left[i] = tarn_reach;
            node.level = level;
        }
        if (left[i] == 0) continue;
        node.is_lake = true;
        node.height = node.level - 3;
    }
}

void measure_from_streams(LandGrid& grid, const DrainageSettings& settings) {
    for (const int i : std::views::reverse(grid.order)) {
        LandNode& node = grid.nodes[i];
        const LandNode& next = grid.nodes[node.receiver];
        if (!node.is_sink && !next.is_lake) node.flow = std::min(node.flow, next.flow);
        const bool is_dry = !is_wet(node, settings);
        node.rise = is_dry ? std::max(next.rise + node.level - next.level, 0.F) : 0;
        node.distance = is_dry ? 1e5F : static_cast<float>(-settings.half_width(node.flow));
    }
    // A chamfer distance transform, in a sweep each way.
    const int last = static_cast<int>(grid.nodes.size()) - 1, side = grid.side();
    for (const int way : {1, -1}) {
        grid.for_each_inner([&](int place) {
            const int i = way > 0 ? place : last - place;
            float& distance = grid.nodes[i].distance;
            for (const int back : {1, side - 1, side, side + 1})
                distance =
                    std::min(distance, grid.nodes[i - way * back].distance +
                                           static_cast<float>(grid.length(i, i - way * back)));
        });
    }
}

std::vector<Reach> trace_reaches(const LandGrid& grid, const Rim& rim,
                                 const DrainageSettings& settings, std::uint64_t seed) {
    std::vector<Reach> reaches;
    Random random(seed);
    const double cell = 1.0 * settings.spacing / grid.cells;
    for (const Valley* valley : {&rim[0], &rim[2]}) {
        for (const LandNode& node : *valley) {
            if (node.receiver != LandNode::none)
                add_reaches(node, (*valley)[node.receiver], settings,
                            1.0 * settings.spacing / massif_cells, random, reaches);
        }
    }
    grid.for_each_inner([&](int i) {
        const LandNode& node = grid.nodes[i];

        // The warp stretches some cells.
        double gap = cell;
        for (const int step : grid.steps()) {
            if (node.is_lake && grid.nodes[i + step].is_lake)
                gap = std::max(gap, 0.65 * grid.length(i, i + step));
        }
        add_reaches(node, grid.nodes[node.receiver], settings, std::min(gap, 1.4 * cell), random,
                    reaches);
    });
    return reaches;
}

}  // namespace karst
