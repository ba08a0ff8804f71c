#include "mesh/marching_cubes.hpp"

#include <cmath>

#include "core/error.hpp"
#include "mesh/cube_table.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/marching_cubes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace karst::HWY_NAMESPACE {

/// Marks the samples of a layer that are inside, within the margin.
void mark_densities(const DensityGrid& grid, int y, CellScanner& scanner) {
    namespace hn = hwy::HWY_NAMESPACE;
    constexpr hn::CappedTag<Density, 32> d;
    const glm::ivec3 points = grid.size - 2 * grid.margin;
    for (int z = 0; z < points.z; ++z) {
        const Density* row =
            &grid.samples[(static_cast<std::size_t>(y + grid.margin) * grid.size.z + z +
                           grid.margin) *
                              grid.size.x +
                          grid.margin];
        mark_row<hn::MaxLanes(d)>(
            points.x, scanner.row(y, z),
            [&](int x) HWY_ATTR {
                std::uint64_t bits = 0;
                hn::StoreMaskBits(d, hn::Gt(hn::LoadU(d, row + x), hn::Zero(d)),
                                  reinterpret_cast<std::uint8_t*>(&bits));
                return bits;
            },
            [&](int x) { return row[x] > 0; });
    }
}

}  // namespace karst::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karst {
namespace {

HWY_EXPORT(mark_densities);

/// Gives the fall of the density along one axis, in steps over two samples. At the grid's border
/// the difference is one-sided.
struct Descent {
    Descent(int at, int size, std::ptrdiff_t step)
        : before(at > 0 ? -step : 0),
          after(at < size - 1 ? step : 0),
          scale(at > 0 && at < size - 1 ? 1 : 2) {}

    /// That part of the way along an edge.
    [[nodiscard]] float between(const Density* lower, const Density* upper, float part) const {
        const int from = (lower[before] - lower[after]) * scale,
                  to = (upper[before] - upper[after]) * scale;
        return static_cast<float>(from) + static_cast<float>(to - from) * part;
    }

    std::ptrdiff_t before, after;
    int scale;
};

}  // namespace

template <int Axis>
void MarchingCubes::add_vertices(const DensityGrid& whole_grid, int y) {
    const DensityGrid grid = whole_grid;  // A copy cannot be aliased by what is stored below.
    const std::array<std::ptrdiff_t, 3> steps = {1, std::ptrdiff_t{grid.size.x} * grid.size.z,
                                                 grid.size.x};
    const std::span<const CellScanner::Cell> edges = scanner_.edges(Axis);
    SurfaceVertex* out = vertices_.room(edges.size());
    vertices_.advance(edges.size());
    for (const CellScanner::Cell edge : edges) {
        const std::array<int, 3> position = {edge.x(), y, edge.z()};
        const std::ptrdiff_t index = position[0] + grid.margin + (y + grid.margin) * steps[1] +
                                     (position[2] + grid.margin) * steps[2];
        const Density *lower = grid.samples.data() + index, *upper = lower + steps[Axis];
        const float t = crossing(*lower, *upper);
        // The edge's own ends say more than their neighbours do of a feature one sample thin, and
        // they never cancel.
        const auto fall = [&](int axis) {
            return axis == Axis
                       ? static_cast<float>(2 * (*lower - *upper))
                       : Descent(position[axis] + grid.margin, grid.size[axis], steps[axis])
                             .between(lower, upper, t);
        };
        const auto metres = [&](int axis) {
            return axis == Axis ? static_cast<float>(position[axis]) + t
                                : static_cast<float>(position[axis]);
        };
        const float nx = fall(0), ny = fall(1), nz = fall(2),
                    scale = 1 / std::sqrt(nx * nx + ny * ny + nz * nz);
        *out++ = {{metres(0), metres(1), metres(2)},
                  {nx * scale, ny * scale, nz * scale},
                  static_cast<std::uint32_t>(index * 4 + Axis)};
    }
}

MarchingCubes::Result MarchingCubes::mesh(const DensityGrid& grid) {
    const glm::ivec3 points = grid.size - 2 * grid.margin;
    KARST_ASSERT(std::min({points.x, points.y, points.z}) >= 2 &&
                 grid.samples.size() <= DensityGrid::max_samples);
    KARST_ASSERT(grid.samples.size() ==
                 static_cast<std::size_t>(grid.size.x) * grid.size.y * grid.size.z);
    scanner_.start(points);
    vertices_.clear();
    HWY_DYNAMIC_DISPATCH(mark_densities)(grid, 0, scanner_);
    for (int y = 0; y < points.y; ++y) {
        if (y + 1 < points.y) HWY_DYNAMIC_DISPATCH(mark_densities)(grid, y + 1, scanner_);
        scanner_.scan(y);
        add_vertices<0>(grid, y);
        add_vertices<1>(grid, y);
        add_vertices<2>(grid, y);
    }
    return {vertices_.items(), scanner_.indices()};
}

}  // namespace karst
#endif
