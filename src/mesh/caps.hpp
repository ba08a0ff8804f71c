#pragma once
#include <array>
#include <optional>
#include <vector>

#include "mesh/marching_cubes.hpp"

namespace karst {

/// What closes a surface where its rock meets the sides of its grid.
struct Caps {
    struct Corner {
        glm::vec3 position;  ///< As a SurfaceVertex's.
        /// The closest vertex of the surface on the same side, if there is any.
        std::optional<std::uint32_t> nearest;
        /// The surface passes close by, as where it grazes the side, so a neighbour may lay it
        /// bare.
        bool is_shallow = false;
    };

    std::vector<Corner> corners;          ///< Numbered on from the surface's vertices.
    std::vector<std::uint32_t> indices;   ///< Anticlockwise from outside.
    std::array<std::uint32_t, 6> ends{};  ///< Of each side's: down x, up x, down y and so on.
};

/// `vertices` are those that marching cubes made of the grid, a cube of 63 cells a side at most.
[[nodiscard]] Caps make_caps(const DensityGrid& grid, std::span<const SurfaceVertex> vertices);

}  // namespace karst
