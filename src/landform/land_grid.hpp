// The nodes on which one massif is eroded. A massif is a cell of the warped lattice: the land that
// four main valleys enclose. Its rim is fixed by those, and all its water runs to them, so it is
// worked out with no regard to its neighbours and still meets them exactly.
#pragma once
#include <array>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <vector>

namespace karst {

/// Along a massif's side, at full detail.
inline constexpr int massif_cells = 128;

/// The most cells by which a meander moves the rim.
inline constexpr int widest_swing = 3;

/// Heights are plain metres, and areas square metres.
struct LandNode {
    static constexpr int none = -1;

    glm::dvec2 position{};  ///< In whole 64ths of a metre, so that products of them are exact.
    float height = 0;
    float level = 0;  ///< Of any water. It is above `height` only in a lake.
    float area = 0;   ///< Its catchment.
    float flow = 0;   ///< The part of that whose water passes here on the surface.
    float plain = 0;  ///< Metres of flood plain that are left beyond it.
    float uplift = 0, summit = 0;
    float rise = 0;      ///< Over the stream that it drains to.
    float distance = 0;  ///< From the nearest stream.
    float base = 0;      ///< Along a main river, which it falls with even where the water is level.
    float swing = 0;     ///< Cells of the finest grid by which a main river meanders east or south.
    int receiver = none;  ///< The node that it drains to. None has one on the rim.
    bool is_lake = false, is_sink = false;
};

[[nodiscard]] inline glm::dvec2 snapped(glm::dvec2 position) {
    constexpr double rounder = 0x1.8p46;
    return position + rounder - rounder;
}

struct LandGrid {
    int cells = 0;
    std::vector<LandNode> nodes;  ///< Row by row, with one more each way than there are cells.
    std::vector<int> order;       ///< The inner nodes, each before its receiver.

    [[nodiscard]] int side() const { return cells + 1; }
    /// Steps between the rim and a node.
    [[nodiscard]] int depth_of(int node) const {
        const int column = node % side(), row = node / side();
        return std::min({column, row, cells - column, cells - row});
    }
    /// What to add to an inner node's number for each of its neighbours.
    [[nodiscard]] std::array<int, 8> steps() const {
        return {-1, 1, -side(), side(), -side() - 1, -side() + 1, side() - 1, side() + 1};
    }
    /// Whether either drains to the other.
    [[nodiscard]] bool joins(int one, int other) const {
        return nodes[one].receiver == other || nodes[other].receiver == one;
    }
    [[nodiscard]] double length(int from, int to) const {
        return glm::distance(nodes[from].position, nodes[to].position);
    }
    template <class Visit>
    void for_each_inner(Visit visit) const {
        for (int row = 1; row < cells; ++row) {
            for (int column = 1; column < cells; ++column) visit(row * side() + column);
        }
    }
};

}  // namespace karst
