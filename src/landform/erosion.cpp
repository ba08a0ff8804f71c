#include "landform/erosion.hpp"

#include <ranges>

#include "voxel/random.hpp"

namespace karst {
namespace {

/// Makes the nodes of a massif's grids, before any erosion. The formulas are sampled at every few
/// nodes, and interpolated between.
class NodeMaker {
public:
    NodeMaker(const DrainageSettings& settings, const LatticeWarp& warp, glm::ivec2 massif,
              const Rim& rim, Columns& columns)
        : warp_(warp),
          rim_(rim),
          massif_(massif),
          spacing_(settings.spacing),
          seed_(random_at(settings.seed, {massif.x, 3, massif.y}).next()) {
        std::vector<glm::dvec2> positions;
        for (int i = 0; i < side * side; ++i)
            positions.push_back(in_lattice(glm::ivec2(i % side, i / side) * stride));
        warp.to_world(positions);
        uplifts_ = sample_uplift(settings, columns, positions);
    }

    /// Moves those inner nodes from the lattice into the world.
    void place(LandGrid& grid, std::span<const int> nodes) const {
        std::vector<glm::dvec2> positions;
        for (const int i : nodes) positions.push_back(grid.nodes[i].position);
        warp_.to_world(positions);
        for (std::size_t n = 0; n < nodes.size(); ++n)
            grid.nodes[nodes[n]].position = snapped(positions[n]);
    }

    /// Its column and row are those of the finest grid. An inner one has yet to be placed.
    [[nodiscard]] LandNode at(int column, int row) const {
        if (row % massif_cells == 0 || column % massif_cells == 0) {
            LandNode node = row % massif_cells == 0 ? rim_[row / massif_cells][column]
                                                    : rim_[2 + column / massif_cells][row];
            node.receiver = LandNode::none;
            return node;
        }
        const std::uint64_t bits =
            Random(seed_ + static_cast<std::uint64_t>(row * massif_cells + column)).next();
        const auto roll = [&](int shift) {
            return static_cast<int>(bits >> shift & 0xffff) * 0x1p-16 - 0.5;
        };
        // The land near a meander moves with it, so that the grid does not fold.
        const auto pull = [](int steps) { return std::max(1 - steps / (3.0 * widest_swing), 0.0); };
        const glm::dvec2 place(column + 0.6 * roll(0) + rim_[2][row].swing * pull(column) +
                                   rim_[3][row].swing * pull(massif_cells - column),
                               row + 0.6 * roll(16) + rim_[0][column].swing * pull(row) +
                                   rim_[1][column].swing * pull(massif_cells - row));
        const glm::vec2* near = &uplifts_[row / stride * side + column / stride];
        const glm::vec2 t = glm::vec2(column % stride, row % stride) / float{stride},
                        uplift = glm::mix(glm::mix(near[0], near[1], t.x),
                                          glm::mix(near[side], near[side + 1], t.x), t.y);
        return {.position = in_lattice(place),
                .uplift = uplift.x * static_cast<float>(1 + 0.4 * roll(32)),
                .summit = uplift.y};
    }

private:
    static constexpr int stride = 4, side = massif_cells / stride + 1;

    [[nodiscard]] glm::dvec2 in_lattice(glm::dvec2 node) const {
        return (massif_ + node / (1.0 * massif_cells)) * spacing_;
    }

    const LatticeWarp& warp_;
    const Rim& rim_;
    glm::dvec2 massif_;
    double spacing_;
    std::uint64_t seed_;
    std::vector<glm::vec2> uplifts_;
};

/// Twice the cells. A new node on a channel lies halfway down it, and any other a little above its
/// neighbours' mean, so none is a pit.
LandGrid refined(const LandGrid& coarse, const NodeMaker& maker) {
    LandGrid fine{2 * coarse.cells};
    fine.nodes.reserve(static_cast<std::size_t>(fine.side()) * fine.side());
    const int stride = massif_cells / fine.cells;
    std::vector<int> added;
    for (int row = 0; row <= fine.cells; ++row) {
        for (int column = 0; column <= fine.cells; ++column) {
            const int a = row / 2 * coarse.side() + column / 2, b = a + column % 2,
                      c = a + row % 2 * coarse.side(), d = c + column % 2;
            const bool is_rim = std::min(row, column) == 0 || std::max(row, column) == fine.cells;
            LandNode& node = fine.nodes.emplace_back(
                a == d && !is_rim ? coarse.nodes[a] : maker.at(column * stride, row * stride));
            if (a == d || is_rim) continue;
            added.push_back(row * fine.side() + column);
            const auto mean = [&](int one, int other) {
                return (coarse.nodes[one].height + coarse.nodes[other].height) / 2;
            };
            node.height = coarse.joins(a, d)   ? mean(a, d)
                          : coarse.joins(b, c) ? mean(b, c)
                                               : (mean(a, d) + mean(b, c)) / 2 + 0.02F +
                                                     node.uplift * static_cast<float>(stride);
        }
    }
    maker.place(fine, added);
    return fine;
}

/// Relaxes one grid. It works on an array for each quantity, so that the compiler can run the loops
/// over all nodes with SIMD.
class Eroder {
public:
    Eroder(LandGrid& grid, const DrainageSettings& settings)
        : grid_(grid),
          settings_(settings),
          side_(grid.side()),
          count_(side_ * side_),
          receivers_(count_),
          is_rim_(count_, 1),
          slopes_(count_) {
        for (const auto& [array, member] : members()) {
            array->resize(count_);
            for (int i = 0; i < count_; ++i) (*array)[i] = grid.nodes[i].*member;
        }
        steady_ = heights_;
        grid.for_each_inner([&](int i) { is_rim_[i] = 0; });
        for (const LandNode& node : grid.nodes) {
            x_.push_back(static_cast<float>(node.position.x - grid.nodes[0].position.x));
            z_.push_back(static_cast<float>(node.position.y - grid.nodes[0].position.y));
        }
        find_floors();
    }

    /// Moves the heights by `part` of the way to their steady state, which lets divides settle.
    void relax(float part) {
        find_receivers();
        uncross();
        add_up_catchments();
        raise(part);
    }

    void store() {
        for (const auto& [array, member] : members()) {
            for (int i = 0; i < count_; ++i) grid_.nodes[i].*member = (*array)[i];
        }
        for (const int i : grid_.order) grid_.nodes[i].receiver = receivers_[i];
    }

private:
    std::array<std::pair<std::vector<float>*, float LandNode::*>, 5> members() {
        return {{{&heights_, &LandNode::height},
                 {&areas_, &LandNode::area},
                 {&plains_, &LandNode::plain},
                 {&uplifts_, &LandNode::uplift},
                 {&summits_, &LandNode::summit}}};
    }

    /// No node in or beside a main river may lie under its water, or a brook would cut through
    /// that.
    void find_floors() {
        floors_.assign(count_, -1e9F);
        const double cell = 1.0 * settings_.spacing / grid_.cells;
        for (int i = 0; i < count_; ++i) {
            const LandNode& river = grid_.nodes[i];
            if (is_rim_[i] == 0 || river.is_lake || river.flow < settings_.source) continue;
            const auto reach = static_cast<float>(settings_.half_width(river.flow) + 0.75 * cell);
            const int steps = static_cast<int>(2.5 * reach / cell), column = i % side_,
                      row = i / side_;
            for (int z = std::max(row - steps, 0); z <= std::min(row + steps, grid_.cells); ++z) {
                for (int x = std::max(column - steps, 0);
                     x <= std::min(column + steps, grid_.cells); ++x) {
                    const int near = z * side_ + x;

                    if (glm::length(glm::vec2(x_[near] - x_[i], z_[near] - z_[i])) < reach)
                        floors_[near] = std::max(floors_[near], river.level);
                }
            }
        }
    }

    /// Each inner node drains down its steepest slope. What the rim's are given is never read.
    void find_receivers() {
        std::ranges::fill(slopes_, 0.F);
        const float *x = x_.data(), *z = z_.data(), *heights = heights_.data();
        float* steepest = slopes_.data();
        int* receivers = receivers_.data();
        const int first = side_ + 1, end = count_ - first;
        std::vector<float> tried(count_);
        for (const int step : grid_.steps()) {
            for (int i = first; i < end; ++i) {
                const float east = x[i + step] - x[i], south = z[i + step] - z[i],
                            drop = heights[i] - heights[i + step];
                tried[i] = drop * std::abs(drop) / (east * east + south * south + 1);
            }
            for (int i = first; i < end; ++i) {
                const int is_steeper = -static_cast<int>(tried[i] > steepest[i]);
                receivers[i] = (receivers[i] & ~is_steeper) | ((i + step) & is_steeper);
                steepest[i] = std::max(steepest[i], tried[i]);
            }
        }
    }

    /// Of two channels that would cross in a cell, the one with the higher foot joins the other.
    void uncross() {
        for (int a = 0; a + side_ + 1 < count_; ++a) {
            const int b = a + 1, c = a + side_, d = c + 1;
            const int one = receivers_[a] == d ? a : d, other = receivers_[b] == c ? b : c;
            const int foot = a + d - one, other_foot = b + c - other;
            if (((receivers_[one] ^ foot) | (receivers_[other] ^ other_foot) | is_rim_[one] |
                 is_rim_[other]) != 0)
                continue;
            receivers_[one] = receivers_[other] =
                heights_[foot] < heights_[other_foot] ? foot : other_foot;
        }
    }

    /// Also puts the nodes in order.
    void add_up_catchments() {
        const float cell = static_cast<float>(settings_.spacing) / static_cast<float>(grid_.cells);
        std::vector<int> donors = is_rim_;  // So the rim's never run out.
        grid_.for_each_inner([&](int i) {
            areas_[i] = cell * cell;
            ++donors[receivers_[i]];
        });
        std::vector<int>& order = grid_.order;
        order.resize(count_);
        std::size_t found = 0;
        grid_.for_each_inner([&](int i) {
            order[found] = i;
            found += donors[i] == 0 ? 1 : 0;
        });
        for (std::size_t done = 0; done < found; ++done) {
            const int next = receivers_[order[done]];
            if (is_rim_[next] == 0) areas_[next] += areas_[order[done]];
            order[found] = next;
            found += --donors[next] == 0 ? 1 : 0;
        }
        order.resize(found);
    }

    void raise(float part) {
        const auto talus = static_cast<float>(settings_.talus);
        std::vector<float> tops(count_);
        for (int i = 0; i < count_; ++i) slopes_[i] = channel_slope(areas_[i], uplifts_[i], talus);
        for (int i = 0; i < count_; ++i) tops[i] = summits_[i] - valley_depth(areas_[i]);
        for (const int i : std::views::reverse(grid_.order)) {
            const int next = receivers_[i];
            const float length = glm::length(glm::vec2(x_[next] - x_[i], z_[next] - z_[i])),
                        flat = std::min(plains_[next], length);
            steady_[i] = steady_[next] + 0.012F * flat +
                         rise_of(steady_[next], length - flat, slopes_[i], tops[i]);
            steady_[i] = std::max(steady_[i], floors_[i]);
            heights_[i] = std::max(
                {glm::mix(heights_[i], steady_[i], part), heights_[next] + 0.01F, floors_[i]});
            plains_[i] = std::max(plains_[next] - length, settings_.plain_reach(areas_[i]));
        }
    }

    LandGrid& grid_;
    const DrainageSettings& settings_;
    int side_, count_;
    std::vector<int> receivers_, is_rim_;
    std::vector<float> slopes_, x_, z_, heights_, steady_, areas_, plains_, uplifts_, summits_,
        floors_;
};

/// Eases the corners out of the larger channels.
void smooth_channels(LandGrid& grid, double least_area) {
    std::vector<int> chief(grid.nodes.size(), LandNode::none);
    for (const int i : grid.order) {
        if (grid.nodes[i].area < least_area) continue;
        int& donor = chief[grid.nodes[i].receiver];
        if (donor == LandNode::none || grid.nodes[i].area > grid.nodes[donor].area) donor = i;
    }
    for (const int i : grid.order) {
        if (chief[i] == LandNode::none) continue;
        LandNode& node = grid.nodes[i];
        node.position =
            snapped(node.position / 2.0 +
                    (grid.nodes[chief[i]].position + grid.nodes[node.receiver].position) / 4.0);
    }
}

/// The multigrid between checkpoints.
struct Erosion {
    Erosion(const DrainageSettings& settings, const LatticeWarp& warp, glm::ivec2 massif,
            const Rim& rim, Columns& columns)
        : maker(settings, warp, massif, rim, columns) {
        for (int corner = 0; corner < 4; ++corner)
            grid.nodes.push_back(maker.at(corner % 2 * massif_cells, corner / 2 * massif_cells));
    }

    NodeMaker maker;
    LandGrid grid{1};
    std::unique_ptr<Eroder> eroder;  ///< Of that grid.
    int rounds = 0;                  ///< That it has yet to be relaxed.
};

}  // namespace

LandGrid erode(const DrainageSettings& settings, const LatticeWarp& warp, glm::ivec2 massif,
               const Rim& rim, int cells, Columns& columns, Unfinished& unfinished) {
    auto& [maker, grid, eroder, rounds] =
        unfinished.state<Erosion>(settings, warp, massif, rim, columns);
    for (; rounds > 0 || grid.cells < cells; checkpoint()) {
        if (rounds == 0) {
            grid = refined(grid, maker);
            eroder = std::make_unique<Eroder>(grid, settings);
            rounds = grid.cells <= 32 ? 8 : grid.cells == 64 ? 5 : 3;
        } else {
            eroder->relax(grid.cells <= 4 ? 1 : 0.6F);
            if (--rounds == 0) eroder->store();
        }
    }
    const double cell = 1.0 * settings.spacing / cells;
    smooth_channels(grid, 6 * cell * cell);
    return std::move(grid);
}

}  // namespace karst
