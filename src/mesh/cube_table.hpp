// The triangles of one cell of marching cubes. A cell's corner n lies at (n & 1, n >> 2, n >> 1 &
// 1).
#pragma once
#include <array>
#include <cstdint>

#include "voxel/density.hpp"

namespace karst {

constexpr int corner_offset(int corner, int axis) {
    return corner >> (axis == 0 ? 0 : 3 - axis) & 1;
}

/// An edge of a cell, as 3 × its lower corner + its axis.
using CubeEdge = std::uint8_t;
constexpr int lower_corner(CubeEdge edge) { return edge / 3; }
constexpr int edge_axis(CubeEdge edge) { return edge % 3; }
constexpr int upper_corner(CubeEdge edge) {
    return lower_corner(edge) + (edge_axis(edge) == 0 ? 1 : 8 >> edge_axis(edge));
}

struct CubeCase {
    std::array<CubeEdge, 15> edges;  ///< Three for each triangle, anticlockwise from outside.
    std::uint8_t count;              ///< Of those.
};

/// By which corners are inside, as bits. A face with two inside corners on a diagonal always keeps
/// them apart, so the cells on its two sides agree.
[[nodiscard]] const std::array<CubeCase, 256>& cube_table();

/// How far along an edge the surface crosses it, strictly between 0 and 1.
inline float crossing(int lower, int upper) {
    return (static_cast<float>(lower) - 0.5F) / static_cast<float>(lower - upper);
}

}  // namespace karst
