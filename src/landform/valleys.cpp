#include "landform/valleys.hpp"

#include <numeric>

#include "voxel/random.hpp"

namespace karst {
namespace {

/// At a junction, in metres.
constexpr float lake_depth = 7, lake_reach = 130;

void set_columns(Columns& columns, std::span<const glm::dvec2> positions) {
    std::vector<double> x, z;
    for (const glm::dvec2 position : positions) {
        x.push_back(position.x);
        z.push_back(position.y);
    }
    columns.set(x, z);
}

void turn_round(Valley& nodes) {
    std::ranges::reverse(nodes);
    for (LandNode& node : nodes) {
        if (node.receiver != LandNode::none) node.receiver = massif_cells - node.receiver;
    }
}

}  // namespace

std::vector<glm::vec2> sample_uplift(const DrainageSettings& settings, Columns& columns,
                                     std::span<const glm::dvec2> positions) {
    set_columns(columns, positions);
    const std::vector<double> uplifts = columns.at(settings.uplift, 0),
                              summits = columns.at(settings.summit, 0);
    constexpr double highest = DrainageSettings::height_limit - 256;
    std::vector<glm::vec2> both;
    for (std::size_t i = 0; i < positions.size(); ++i)
        both.emplace_back(std::clamp(uplifts[i], 1e-3, 100.0),
                          settings.beds.plain(std::clamp(summits[i], -highest, highest)));
    return both;
}

Valleys::Valleys(const DrainageSettings& settings, const LatticeWarp& warp)
    : settings_(settings),
      warp_(warp),
      junctions_(1 << 20, [this](RegionKey key, Unfinished&) { return find_junctions(key); }) {}

Valleys::Junctions Valleys::find_junctions(RegionKey key) const {
    constexpr int margin = most_counted + 1, side = Junctions::side + 2 * margin;
    const glm::ivec2 first = glm::ivec2(key.x, key.z) * Junctions::side - margin;
    std::vector<glm::dvec2> positions;
    for (int i = 0; i < side * side; ++i)
        positions.push_back(glm::dvec2(first + glm::ivec2(i % side, i / side)) *
                            (1.0 * settings_.spacing));
    warp_.to_world(positions);
    Columns columns(settings_.tape);
    set_columns(columns, positions);
    const std::vector<double> bases = columns.at(settings_.base, 0);

    std::vector<int> order(bases.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](int i) { return bases[i]; });
    std::vector<Junction> found(bases.size());
    for (const int i : order) {
        const glm::ivec2 at(i % side, i / side);
        if (std::min({at.x, at.y, side - 1 - at.x, side - 1 - at.y}) == 0) continue;
        Junction& here = found[i];
        int lowest = i;
        for (const int next : {i - 1, i + 1, i - side, i + side})
            lowest = bases[next] < bases[lowest] ? next : lowest;
        if (lowest != i)
            found[lowest].catchment =
                std::min(found[lowest].catchment + here.catchment, most_counted);
        here.outlet = glm::ivec2(lowest % side, lowest / side) - at;
        // A lake's surface lies between two layers of voxels.
        constexpr double highest = DrainageSettings::height_limit / 2;
        const double level = std::floor(std::clamp(bases[i], -highest, highest));
        here.level = static_cast<float>(settings_.beds.plain(level));
        here.base = static_cast<float>(std::clamp(bases[i], -1e30, 1e30));
        here.is_lake =
            lowest == i ||
            random_at(settings_.seed, {first.x + at.x, 0, first.y + at.y}).real() < settings_.lakes;
    }
    Junctions inner;
    for (int i = 0; i < Junctions::side * Junctions::side; ++i)
        inner.all[i] = found[(margin + i / Junctions::side) * side + margin + i % Junctions::side];
    return inner;
}

Valleys::Junction Valleys::junction(glm::ivec2 at) const {
    constexpr int mask = Junctions::side - 1;
    return junctions_.at({at.x >> Junctions::shift, at.y >> Junctions::shift})
        ->all[(at.y & mask) * Junctions::side + (at.x & mask)];
}

LandNode Valleys::node_of(const Junction& junction) const {
    const auto area =
        static_cast<float>(junction.catchment * settings_.spacing * settings_.spacing);
    return {.height = junction.level - (junction.is_lake ? lake_depth : 0),
            .level = junction.level,
            .area = area,
            .plain = std::max(settings_.plain_reach(area), junction.is_lake ? lake_reach : 0),
            .base = junction.base,
            .is_lake = junction.is_lake};
}

void Valleys::lay_river(Valley& nodes, std::uint64_t seed) const {
    const LandNode top = nodes.front(), foot = nodes.back();
    Random random(seed);
    const int outflow = top.is_lake ? random.integer(8, 18) : 0,
              inflow = massif_cells - (foot.is_lake ? random.integer(20, 50) : 0);
    // It loses its height in rapids, with slack water between.
    std::array<double, massif_cells + 1> fallen{};
    for (int i = 1; i <= massif_cells; ++i) {
        const double rapids = std::max(line_noise(seed, i / 5.0) - 0.35, 0.0);
        fallen[i] = fallen[i - 1] + (i > outflow && i <= inflow ? 0.02 + rapids * rapids : 0);
    }
    const double gain = std::min(foot.area - top.area, foot.area / 2) /
                        std::max(foot.area / top.area - 1, 1.F) / massif_cells;
    for (int i = 1; i < massif_cells; ++i) {
        LandNode& node = nodes[i];
        const double bowl = i < outflow  ? 1 - 1.0 * i / outflow
                            : i > inflow ? 1.0 * (i - inflow) / (massif_cells - inflow)
                                         : 0;
        const auto deep = static_cast<float>(bowl * (2 - bowl));
        node.level = std::clamp(static_cast<float>(top.level + (1.0 * foot.level - top.level) *
                                                                   (fallen[i] / fallen.back())),
                                foot.level, top.level);
        node.height = node.level - lake_depth * deep;
        node.area = static_cast<float>(top.area + gain * i);
        node.plain = std::max(static_cast<float>(settings_.plain_reach(node.area) *
                                                 (1 + 0.7 * line_noise(~seed, i / 22.0))),
                              lake_reach * deep);
        node.base = glm::mix(top.base, foot.base, static_cast<float>(i) / massif_cells);
        node.is_lake = deep > 0;
        node.receiver = i + 1;
    }
    nodes.front().receiver = 1;
    // It swings from side to side of its flood plain, in bends some widths long.
    const double bend =
        std::max(14 * settings_.half_width(top.area), 90.0) * massif_cells / settings_.spacing;
    for (int i = outflow + 1; i < inflow; ++i) {
        const double phase = i / bend + line_noise(seed + 1000, i / bend / 2) / 2,
                     half = std::floor(phase), t = phase - half,
                     wave = (static_cast<int>(half) % 2 == 0 ? 4 : -4) * t * (1 - t);
        const double room = std::min({0.75 * nodes[i].plain * massif_cells / settings_.spacing,
                                      1.0 * widest_swing, 0.3 * std::min(i - outflow, inflow - i)});
        nodes[i].swing = static_cast<float>(wave * room);
    }
}

void Valleys::lay_pass(Valley& nodes, std::uint64_t seed) const {
    std::array<float, massif_cells + 1> lengths{};  // From the node before.
    for (int i = 1; i <= massif_cells; ++i)
        lengths[i] = static_cast<float>(glm::distance(nodes[i].position, nodes[i - 1].position));
    // Each side climbs by the stream power law, with a catchment that Hack's law gives from the
    // length of its stream.
    std::array<std::array<double, massif_cells + 1>, 2> heights{};
    const auto area_at = [&](int steps_down) {
        const auto above = static_cast<float>((steps_down + 1) * settings_.spacing) / massif_cells;
        return above * above / 2.2F;
    };
    const auto climb = [&](int side, int steps) {
        float height = nodes[side * massif_cells].height;
        heights[side][0] = height;
        for (int i = 1; i <= steps; ++i) {
            const int at = side == 0 ? i : massif_cells - i;
            // A pass lies well under the ridge that it crosses.
            const float area = area_at(steps - i),
                        slope = 0.68F * channel_slope(area, nodes[at].uplift,
                                                      static_cast<float>(settings_.talus));
            height +=
                rise_of(height, lengths[at + side], slope, nodes[at].summit - valley_depth(area));
            heights[side][i] = height;
        }
        return 1.0 * height;
    };
    // The pass moves towards the higher side's foot until the two are about as high.
    int pass = massif_cells / 2 + Random(seed).integer(-8, 8);
    for (int shift = 20; shift > 4; shift /= 2)
        pass += climb(0, pass) > climb(1, massif_cells - pass) ? -shift : shift;
    const double top = std::max(std::min(climb(0, pass), climb(1, massif_cells - pass)),
                                std::max(nodes.front().level, nodes.back().level) + 2.0);
    for (int side = 0; side < 2; ++side, pass = massif_cells - pass, turn_round(nodes)) {
        const double foot = heights[side][0], scale = (top - foot) / (heights[side][pass] - foot);
        for (int i = 1; i <= pass; ++i) {
            LandNode& node = nodes[i];
            node.height =
                static_cast<float>(i == pass ? top : foot + (heights[side][i] - foot) * scale);
            node.level = std::max(node.height, nodes[i - 1].level);
            node.is_lake = nodes[i - 1].is_lake && node.height < node.level;
            node.area = area_at(pass - i);
            node.plain = settings_.plain_reach(node.area);
            node.receiver = i - 1;
        }
    }
}

Valley Valleys::valley(glm::ivec2 from, int axis, Columns& columns) const {
    const glm::ivec2 step(1 - axis, axis);
    const Junction start = junction(from), end = junction(from + step);
    Valley nodes;
    nodes.front() = node_of(start);
    nodes.back() = node_of(end);
    const std::uint64_t seed = random_at(settings_.seed, {from.x, 1 + axis, from.y}).next();
    const bool runs_back = end.outlet == -step, has_river = start.outlet == step || runs_back;
    if (runs_back) turn_round(nodes);
    if (has_river) lay_river(nodes, seed);
    if (runs_back) turn_round(nodes);

    std::vector<glm::dvec2> positions;
    for (int i = 0; i <= massif_cells; ++i) {
        const glm::dvec2 place =
            axis == 0 ? glm::dvec2(i, nodes[i].swing) : glm::dvec2(nodes[i].swing, i);
        positions.push_back((glm::dvec2(from) + place / (1.0 * massif_cells)) *
                            (1.0 * settings_.spacing));
    }
    warp_.to_world(positions);
    for (std::size_t i = 0; i < nodes.size(); ++i) nodes[i].position = snapped(positions[i]);
    if (!has_river) {
        const std::vector<glm::vec2> uplifts = sample_uplift(settings_, columns, positions);
        for (std::size_t i = 0; i < nodes.size(); ++i)
            std::tie(nodes[i].uplift, nodes[i].summit) = std::pair(uplifts[i].x, uplifts[i].y);
        lay_pass(nodes, seed);
    }
    for (LandNode& node : nodes) {
        node.flow = node.area;
        node.distance = static_cast<float>(-settings_.half_width(node.flow));
    }
    // Near a pass the valley is dry.
    for (int round = 0; round < 2; ++round, turn_round(nodes)) {
        for (int i = 1; i < massif_cells; ++i) {
            const LandNode& before = nodes[i - 1];
            if (nodes[i].flow >= settings_.source || nodes[i].is_lake || nodes[i].receiver != i - 1)
                continue;
            nodes[i].rise = before.rise + nodes[i].level - before.level;
            nodes[i].distance = before.distance + static_cast<float>(glm::distance(
                                                      nodes[i].position, before.position));
        }
    }
    return nodes;
}

}  // namespace karst
