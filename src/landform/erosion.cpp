#include "landform/erosion.hpp"

#include <ranges>

#include "voxel/random.hpp"

namespace karst {
namespace {

/// Makes the nodes of a massif's grids, before any erosion.
class NodeMaker {
public:
    NodeMaker(const DrainageSettings& settings, const LatticeWarp& warp, glm::ivec2 massif,
              const Rim& rim, Columns& columns)
        : settings_(settings),
          warp_(warp),
          massif_(massif),
          rim_(rim),
          seed_(random_at(settings.seed, {massif.x, 3, massif.y}).next()) {
        for (int i = 0; i < samples_side * samples_side; ++i)
            samples_.push_back(
                {position_of(glm::dvec2(i % samples_side, i / samples_side) * (1.0 * stride))});
        sample_uplift(settings, columns, samples_);
    }

    /// Its column and row are those of the finest grid.
    [[nodiscard]] LandNode at(int column, int row) const {
        if (row % massif_cells == 0 || column % massif_cells == 0) {
            LandNode node = row % massif_cells == 0 ? rim_[row / massif_cells][column]
                                                    : rim_[2 + column / massif_cells][row];
            node.receiver = LandNode::none;
            return node;
        }
        Random random(seed_ + static_cast<std::uint64_t>(row * massif_cells + column));
        LandNode node{position_of({column + random.real(-0.3, 0.3), row + random.real(-0.3, 0.3)})};
        const LandNode* near = &samples_[row / stride * samples_side + column / stride];
        const auto between = [&](float LandNode::*value) {
            const float east = static_cast<float>(column % stride) / stride;
            return glm::mix(
                glm::mix(near[0].*value, near[1].*value, east),
                glm::mix(near[samples_side].*value, near[samples_side + 1].*value, east),
                static_cast<float>(row % stride) / stride);
        };
        node.uplift = between(&LandNode::uplift) * static_cast<float>(random.real(0.8, 1.2));
        node.summit = between(&LandNode::summit);
        return node;
    }

private:
    /// The formulas are sampled at every so many nodes.
    static constexpr int stride = 4, samples_side = massif_cells / stride + 1;

    [[nodiscard]] glm::dvec2 position_of(glm::dvec2 node) const {
        return snapped(warp_.to_world((glm::dvec2(massif_) + node / (1.0 * massif_cells)) *
                                      (1.0 * settings_.spacing)));
    }

    const DrainageSettings& settings_;
    const LatticeWarp& warp_;
    glm::ivec2 massif_;
    const Rim& rim_;
    std::uint64_t seed_;
    std::vector<LandNode> samples_;
};

/// Twice the cells. A new node on a channel lies halfway down it, and any other a little above its
/// neighbours' mean, so none is a pit.
LandGrid refined(const LandGrid& coarse, const NodeMaker& maker) {
    LandGrid fine{2 * coarse.cells};
    fine.nodes.reserve(static_cast<std::size_t>(fine.side()) * fine.side());
    const int stride = massif_cells / fine.cells;
    for (int row = 0; row <= fine.cells; ++row) {
        for (int column = 0; column <= fine.cells; ++column) {
            const int a = row / 2 * coarse.side() + column / 2, b = a + column % 2,
                      c = a + row % 2 * coarse.side(), d = c + column % 2;
            const bool is_rim = row % fine.cells == 0 || column % fine.cells == 0;
            LandNode& node = fine.nodes.emplace_back(
                a == d && !is_rim ? coarse.nodes[a] : maker.at(column * stride, row * stride));
            if (a == d || is_rim) continue;
            const auto mean = [&](int one, int other) {
                return (coarse.nodes[one].height + coarse.nodes[other].height) / 2;
            };
            const auto is_channel = [&](int one, int other) {
                return coarse.nodes[one].receiver == other || coarse.nodes[other].receiver == one;
            };
            node.height = is_channel(a, d)   ? mean(a, d)
                          : is_channel(b, c) ? mean(b, c)
                                             : (mean(a, d) + mean(b, c)) / 2 + 0.02F +
                                                   node.uplift * static_cast<float>(stride);
        }
    }
    return fine;
}

/// Each inner node drains down its steepest slope.
void find_receivers(LandGrid& grid) {
    const std::array<int, 8> steps = grid.steps();
    grid.for_each_inner([&](int i) {
        LandNode& node = grid.nodes[i];
        double steepest = 0;
        for (const int step : steps) {
            const LandNode& next = grid.nodes[i + step];
            const glm::dvec2 way = next.position - node.position;
            const double drop = node.height - next.height,
                         slope = drop * std::abs(drop) / (glm::dot(way, way) + 1);
            node.receiver = slope > steepest ? i + step : node.receiver;
            steepest = std::max(steepest, slope);
        }
    });
    // Of two channels that would cross in a cell, the one with the higher foot joins the other.
    grid.for_each_inner([&](int i) {
        const int foot = grid.nodes[i].receiver, down = foot > i ? grid.side() : -grid.side();
        if (std::abs(foot - i - down) != 1) return;
        for (const auto& [from, to] : {std::pair{i + down, foot - down}, {foot - down, i + down}}) {
            if (grid.nodes[from].receiver != to) continue;
            if (grid.nodes[to].height < grid.nodes[foot].height) {
                grid.nodes[i].receiver = to;
            } else {
                grid.nodes[from].receiver = foot;
            }
        }
    });
}

/// Also puts the nodes in order.
void add_up_catchments(LandGrid& grid, float cell_area) {
    std::vector<std::uint8_t> donors(grid.nodes.size(), 16);  // The rim's never run out.
    grid.for_each_inner([&](int i) {
        donors[i] = 0;
        grid.nodes[i].area = cell_area;
    });
    grid.for_each_inner([&](int i) { ++donors[grid.nodes[i].receiver]; });
    grid.order.clear();
    grid.for_each_inner([&](int i) {
        if (donors[i] == 0) grid.order.push_back(i);
    });
    for (std::size_t done = 0; done < grid.order.size(); ++done) {
        const LandNode& node = grid.nodes[grid.order[done]];
        LandNode& next = grid.nodes[node.receiver];
        if (next.receiver == LandNode::none) continue;
        next.area += node.area;
        if (--donors[node.receiver] == 0) grid.order.push_back(node.receiver);
    }
}

/// Moves the heights by `part` of the way to their steady state, which lets divides settle.
void raise(LandGrid& grid, const DrainageSettings& settings, float part) {
    for (const int i : std::views::reverse(grid.order)) {
        LandNode& node = grid.nodes[i];
        const LandNode& next = grid.nodes[node.receiver];
        const double length = grid.length(i, node.receiver),
                     flat = std::clamp(next.plain / (length + 1), 0.0, 1.0);
        // Until the water is laid, `level` holds the steady state.
        const double foot = next.receiver == LandNode::none ? next.height : next.level;
        node.level = static_cast<float>(
            foot + 0.012 * length * flat +
            settings.rise(foot, length * (1 - flat), node.area, node.uplift, node.summit));
        node.height = std::max(glm::mix(node.height, node.level, part), next.height + 0.01F);
        node.plain =
            static_cast<float>(std::max(next.plain - length, settings.plain_reach(node.area)));
    }
}

/// Eases the corners out of the larger channels.
void smooth_channels(LandGrid& grid, double least_area) {
    std::vector<int> chief(grid.nodes.size(), LandNode::none);
    for (const int i : grid.order) {
        int& donor = chief[grid.nodes[i].receiver];
        if (donor == LandNode::none || grid.nodes[i].area > grid.nodes[donor].area) donor = i;
    }
    for (const int i : grid.order) {
        LandNode& node = grid.nodes[i];
        if (node.area < least_area || chief[i] == LandNode::none) continue;
        node.position =
            snapped(node.position / 2.0 +
                    (grid.nodes[chief[i]].position + grid.nodes[node.receiver].position) / 4.0);
    }
}

}  // namespace

LandGrid erode(const DrainageSettings& settings, const LatticeWarp& warp, glm::ivec2 massif,
               const Rim& rim, int cells, Columns& columns) {
    const NodeMaker maker(settings, warp, massif, rim, columns);
    LandGrid grid{1};
    for (int corner = 0; corner < 4; ++corner)
        grid.nodes.push_back(maker.at(corner % 2 * massif_cells, corner / 2 * massif_cells));
    while (grid.cells < cells) {
        grid = refined(grid, maker);
        const double cell = 1.0 * settings.spacing / grid.cells;
        const int rounds = grid.cells <= 32 ? 8 : grid.cells == 64 ? 5 : 3;
        for (int round = 0; round < rounds; ++round) {
            find_receivers(grid);
            add_up_catchments(grid, static_cast<float>(cell * cell));
            if (grid.cells == massif_cells && round == rounds - 1)
                smooth_channels(grid, 8 * cell * cell);
            raise(grid, settings, grid.cells <= 4 ? 1 : 0.6F);
        }
    }
    return grid;
}

}  // namespace karst
