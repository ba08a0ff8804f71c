// The samples' signs become rows of bits. Word operations list the cells that the surface crosses,
// and all else runs down lists, with hardly a branch that depends on the samples.
#include "mesh/marching_cubes.hpp"

#include <bit>
#include <cmath>

#include "core/error.hpp"
#include "mesh/cube_table.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/marching_cubes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace karst::HWY_NAMESPACE {

/// Gives `out` a bit for each sample within the margin that is inside. A row's last word is 1 if
/// its last sample is, plus 2 unless they are all alike.
void mark_inside(const DensityGrid& grid, int words, std::uint64_t* out) {
    namespace hn = hwy::HWY_NAMESPACE;
    constexpr hn::CappedTag<Density, 32> d;
    constexpr int lanes = static_cast<int>(hn::MaxLanes(d));
    const glm::ivec3 end = grid.size - grid.margin;
    const int points = end.x - grid.margin;
    for (int y = grid.margin; y < end.y; ++y) {
        for (int z = grid.margin; z < end.z; ++z, out += words) {
            const Density* row =
                &grid.samples[(static_cast<std::size_t>(y) * grid.size.z + z) * grid.size.x +
                              grid.margin];
            std::uint64_t any = 0, lacking = 0;
            for (int first = 0; first < points; first += 64) {
                const int count = std::min(points - first, 64);
                std::uint64_t word = 0;
                int x = 0;
                for (; x + lanes <= count; x += lanes) {
                    std::uint64_t bits = 0;
                    hn::StoreMaskBits(d, hn::Gt(hn::LoadU(d, row + first + x), hn::Zero(d)),
                                      reinterpret_cast<std::uint8_t*>(&bits));
                    word |= bits << x;
                }
                for (; x < count; ++x) word |= std::uint64_t{row[first + x] > 0} << x;
                // What lies past the end is as the last sample.
                word = static_cast<std::uint64_t>(static_cast<std::int64_t>(word << (64 - count)) >>
                                                  (64 - count));
                out[first / 64] = word;
                any |= word;
                lacking |= ~word;
            }
            out[words - 1] = out[words - 2] >> 63 | (any != 0 && lacking != 0 ? 2U : 0U);
        }
    }
}

}  // namespace karst::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karst {
namespace {

HWY_EXPORT(mark_inside);

template <class T>
void make_room(std::vector<T>& buffer, std::size_t size) {
    if (buffer.size() < size) buffer.resize(size * 2);
}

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

void MarchingCubes::find_cells(int y) {
    const int points = points_.x, rows = points_.z, words = words_;
    Cell* cell = cells_[y & 1].data();
    std::array<Cell*, 3> edge = {edges_[0].data(), edges_[1].data(), edges_[2].data()};
    const std::uint64_t *level = row(y, 0), *above = row(std::min(y + 1, points_.y - 1), 0);
    for (int z = 0; z < rows; ++z, level += words, above += words) {
        const int beyond = z + 1 < rows ? words : 0;
        const std::array near = {level, level + beyond, above, above + beyond};
        const int last = words - 1;
        const std::uint64_t any = near[0][last] | near[1][last] | near[2][last] | near[3][last];
        if (any < 2 && any == (near[0][last] & near[1][last] & near[2][last] & near[3][last]))
            continue;
        for (int word = 0; word < last; ++word) {
            std::array<std::uint64_t, 8> corners{};
            std::uint64_t differs = 0;
            for (std::size_t r = 0; r < 4; ++r) {
                corners[2 * r] = near[r][word];
                corners[2 * r + 1] = near[r][word] >> 1 | near[r][word + 1] << 63;
                differs |= (corners[2 * r] ^ corners[0]) | (corners[2 * r + 1] ^ corners[0]);
            }
            differs &= ~std::uint64_t{0} >> std::max(64 * word + 64 - points, 0);
            for (; differs != 0; differs &= differs - 1) {
                const int bit = std::countr_zero(differs), x = word * 64 + bit;
                std::uint64_t inside = 0;
                for (std::size_t r = 0; r < 4; ++r) {
                    const std::uint64_t pair =
                        HWY_LIKELY(bit < 63) ? corners[2 * r] >> bit
                                             : corners[2 * r] >> 63 | corners[2 * r + 1] >> 63 << 1;
                    inside |= (pair & 3) << (2 * r);
                }
                // Each list takes it, and moves on only if it belongs there.
                *cell = *edge[0] = *edge[1] =
                    *edge[2] = {static_cast<std::uint64_t>(x) |
                                static_cast<std::uint64_t>(z) << 28 | inside << 56};
                cell += x + 1 < points && beyond > 0 ? 1 : 0;
                edge[0] += (inside ^ inside >> 1) & 1;
                edge[1] += (inside ^ inside >> 4) & 1;
                edge[2] += (inside ^ inside >> 2) & 1;
            }
        }
    }
    cell_counts_[y & 1] = static_cast<std::size_t>(cell - cells_[y & 1].data());
    for (std::size_t axis = 0; axis < 3; ++axis)
        edge_counts_[axis] = static_cast<std::size_t>(edge[axis] - edges_[axis].data());
}

template <int Axis>
void MarchingCubes::add_vertices(const DensityGrid& whole_grid, int y) {
    const DensityGrid grid = whole_grid;  // A copy cannot be aliased by what is stored below.
    const std::array<std::ptrdiff_t, 3> steps = {1, std::ptrdiff_t{grid.size.x} * grid.size.z,
                                                 grid.size.x};
    const std::size_t points = points_.x;
    make_room(vertices_, vertex_count_ + edge_counts_[Axis]);
    SurfaceVertex* out = vertices_.data() + vertex_count_;
    auto id = static_cast<std::uint32_t>(vertex_count_);
    std::uint32_t* ids = &ids_[(y & 1) * points * points_.z * 3 + Axis];
    for (const Cell edge : std::span(edges_[Axis]).first(edge_counts_[Axis])) {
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
        ids[(edge.z() * points + edge.x()) * 3] = id++;
    }
    vertex_count_ = id;
}

void MarchingCubes::add_triangles(int y) {
    const std::ptrdiff_t points = points_.x, rows = points_.z;
    std::array<std::ptrdiff_t, 24> to_edge{};
    for (CubeEdge edge = 0; edge < 24; ++edge) {
        const auto offset = [&](int axis) -> std::ptrdiff_t {
            return corner_offset(lower_corner(edge), axis);
        };
        to_edge[edge] =
            ((((y + offset(1)) & 1) * rows + offset(2)) * points + offset(0)) * 3 + edge_axis(edge);
    }
    const CubeCase* table = cube_table().data();
    make_room(indices_, index_count_ + 15 * cell_counts_[y & 1]);
    std::uint32_t* out = indices_.data() + index_count_;
    for (const Cell cell : std::span(cells_[y & 1]).first(cell_counts_[y & 1])) {
        const CubeCase& shape = table[cell.inside()];
        const std::uint32_t* ids = &ids_[(cell.z() * points + cell.x()) * 3];
        // Three triangles are written whatever the count, as a branch on it would mispredict.
        for (int i = 0; i < 9; ++i) out[i] = ids[to_edge[shape.edges[i]]];
        if (shape.count > 9) {
            for (int i = 9; i < 15; ++i) out[i] = ids[to_edge[shape.edges[i]]];
        }
        out += shape.count;
    }
    index_count_ = static_cast<std::size_t>(out - indices_.data());
}

MarchingCubes::Result MarchingCubes::mesh(const DensityGrid& grid) {
    points_ = grid.size - 2 * grid.margin;
    KARST_ASSERT(std::min({points_.x, points_.y, points_.z}) >= 2 &&
                 grid.samples.size() <= DensityGrid::max_samples);
    KARST_ASSERT(grid.samples.size() ==
                 static_cast<std::size_t>(grid.size.x) * grid.size.y * grid.size.z);
    const std::size_t layer = static_cast<std::size_t>(points_.x) * points_.z;
    words_ = (points_.x + 63) / 64 + 1;
    inside_.resize(static_cast<std::size_t>(points_.y) * points_.z * words_);
    ids_.resize(layer * 6);
    for (std::vector<Cell>& list : cells_) list.resize(layer + 1);
    for (std::vector<Cell>& list : edges_) list.resize(layer + 1);
    vertex_count_ = index_count_ = 0;
    HWY_DYNAMIC_DISPATCH(mark_inside)(grid, words_, inside_.data());
    for (int y = 0; y < points_.y; ++y) {
        find_cells(y);
        add_vertices<0>(grid, y);
        add_vertices<1>(grid, y);
        add_vertices<2>(grid, y);
        if (y > 0) add_triangles(y - 1);
    }
    return {std::span(vertices_).first(vertex_count_), std::span(indices_).first(index_count_)};
}

}  // namespace karst
#endif
