#pragma once
#include <array>
#include <cstdint>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

#include "mesh/cell_scanner.hpp"
#include "voxel/density.hpp"

namespace karst {

/// A box of samples: x fastest, then z, then y. The outer `margin` layers serve only the normals.
struct DensityGrid {
    static constexpr std::size_t max_samples = 1 << 30;

    std::span<const Density> samples;
    glm::ivec3 size;
    int margin;

    DensityGrid(std::span<const Density> all, glm::ivec3 sides, int outer = 0)
        : samples(all), size(sides), margin(outer) {}
    DensityGrid(std::span<const Density> all, int side, int outer = 0)
        : DensityGrid(all, glm::ivec3(side), outer) {}
};

struct SurfaceVertex {
    glm::vec3 position;  ///< In samples, from the first within the margin.
    glm::vec3 normal;    ///< Of length 1, out of the rock, from the density's gradient.
    std::uint32_t edge;  ///< 4 × the index of the sample at the edge's lower end + its axis.
};

/// Marching cubes over the engine's own densities. Owns working memory, so each thread needs its
/// own.
class MarchingCubes {
public:
    struct Result {
        std::span<const SurfaceVertex> vertices;  ///< One for each edge that the surface crosses.
        std::span<const std::uint32_t> indices;   ///< Anticlockwise from outside.
    };

    /// Valid until the next call.
    [[nodiscard]] Result mesh(const DensityGrid& grid);

private:
    template <int Axis>
    void add_vertices(const DensityGrid& grid, int y);

    CellScanner scanner_;
    PlainVector<SurfaceVertex> vertices_;
};

}  // namespace karst
