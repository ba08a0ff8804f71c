#pragma once
#include <array>
#include <cstdint>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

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

/// Owns working memory, so each thread needs its own.
class MarchingCubes {
public:
    struct Result {
        std::span<const SurfaceVertex> vertices;  ///< One for each edge that the surface crosses.
        std::span<const std::uint32_t> indices;   ///< Anticlockwise from outside.
    };

    /// Valid until the next call.
    [[nodiscard]] Result mesh(const DensityGrid& grid);

private:
    /// Of a layer, by its lowest sample.
    struct Cell {
        /// x and z in 28 bits each, and then a bit for each corner that is inside. One word is
        /// stored at once.
        std::uint64_t bits;

        [[nodiscard]] int x() const { return static_cast<int>(bits & 0xfffffff); }
        [[nodiscard]] int z() const { return static_cast<int>(bits >> 28 & 0xfffffff); }
        [[nodiscard]] std::size_t inside() const { return bits >> 56; }
    };

    void find_cells(int y);
    template <int Axis>
    void add_vertices(const DensityGrid& grid, int y);
    void add_triangles(int y);
    [[nodiscard]] const std::uint64_t* row(int y, int z) const {
        return &inside_[(static_cast<std::size_t>(y) * points_.z + z) * words_];
    }

    glm::ivec3 points_{};  ///< Along each axis, within the margin.
    int words_ = 0;        ///< Of a row. The last says only whether its samples differ.
    std::vector<std::uint64_t> inside_;  ///< A bit for each sample.
    std::vector<std::uint32_t> ids_;     ///< The vertex on each edge of two layers.
    /// Those that the surface crosses, in two layers; and in the latest, those whose own edge along
    /// each axis it crosses.
    std::array<std::vector<Cell>, 2> cells_;
    std::array<std::vector<Cell>, 3> edges_;
    std::array<std::size_t, 2> cell_counts_{};
    std::array<std::size_t, 3> edge_counts_{};
    std::vector<SurfaceVertex> vertices_;
    std::vector<std::uint32_t> indices_;
    std::size_t vertex_count_ = 0, index_count_ = 0;
};

}  // namespace karst
