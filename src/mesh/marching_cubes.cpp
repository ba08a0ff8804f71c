// The samples' signs become rows of bits. Word operations find the edges and the cells that the
// surface crosses, and only those are visited.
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

/// Sets a bit in `out`, which starts as zeros, for each sample within the margin that is inside.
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
            int x = 0;
            for (; x + lanes <= points; x += lanes) {
                std::uint64_t bits = 0;
                hn::StoreMaskBits(d, hn::Gt(hn::LoadU(d, row + x), hn::Zero(d)),
                                  reinterpret_cast<std::uint8_t*>(&bits));
                out[x >> 6] |= bits << (x & 63);
            }
            for (; x < points; ++x) out[x >> 6] |= std::uint64_t{row[x] > 0} << (x & 63);
        }
    }
}

}  // namespace karst::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karst {
namespace {

HWY_EXPORT(mark_inside);

/// The bits of the samples one further along x.
std::uint64_t shifted(const std::uint64_t* word) { return word[0] >> 1 | word[1] << 63; }

std::uint64_t first_bits(int count) {
    return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << std::max(count, 0)) - 1;
}

template <class T>
void make_room(std::vector<T>& buffer, std::size_t size) {
    if (buffer.size() < size) buffer.resize(size * 2);
}

/// Down the density, in steps over two samples. At the grid's border the difference is one-sided.
glm::ivec3 border_descent(const Density* sample, glm::ivec3 at,
                          const std::array<std::ptrdiff_t, 3>& steps, glm::ivec3 size) {
    glm::ivec3 descent;
    for (int axis = 0; axis < 3; ++axis) {
        const int before = at[axis] > 0 ? 1 : 0, after = at[axis] < size[axis] - 1 ? 1 : 0;
        descent[axis] =
            (sample[-before * steps[axis]] - sample[after * steps[axis]]) * (3 - before - after);
    }
    return descent;
}

template <int Axis>
HWY_INLINE SurfaceVertex make_vertex(const DensityGrid& grid, glm::ivec3 place) {
    const std::array<std::ptrdiff_t, 3> steps = {1, std::ptrdiff_t{grid.size.x} * grid.size.z,
                                                 grid.size.x};
    const glm::ivec3 at = place + grid.margin;
    const std::ptrdiff_t index = at.x + at.y * steps[1] + at.z * steps[2];
    const Density *lower = grid.samples.data() + index, *upper = lower + steps[Axis];
    glm::ivec3 next = at, from, to;
    ++next[Axis];
    if (HWY_LIKELY(std::min({at.x, at.y, at.z}) > 0 &&
                   std::max({next.x - grid.size.x, next.y - grid.size.y, next.z - grid.size.z}) <
                       -1)) {
        for (int axis = 0; axis < 3; ++axis) {
            from[axis] = lower[-steps[axis]] - lower[steps[axis]];
            to[axis] = upper[-steps[axis]] - upper[steps[axis]];
        }
    } else {
        from = border_descent(lower, at, steps, grid.size);
        to = border_descent(upper, next, steps, grid.size);
    }
    const float t = crossing(*lower, *upper);
    SurfaceVertex vertex{place, glm::vec3(from) + glm::vec3(to - from) * t,
                         static_cast<std::uint32_t>(index * 4 + Axis)};
    vertex.position[Axis] += t;
    // The edge's own ends say more than their neighbours do of a feature one sample thin, and they
    // never cancel.
    vertex.normal[Axis] = static_cast<float>(2 * (*lower - *upper));
    const glm::vec3 square = vertex.normal * vertex.normal;
    vertex.normal *= 1 / std::sqrt(square.x + square.y + square.z);
    return vertex;
}

}  // namespace

void MarchingCubes::add_vertices(const DensityGrid& whole_grid, int y) {
    const DensityGrid grid = whole_grid;  // A copy cannot be aliased by what is stored below.
    const int points = points_.x, rows = points_.z, words = words_;
    make_room(vertices_, vertex_count_ + std::size_t{3} * points * rows);
    SurfaceVertex* vertices = vertices_.data();
    auto count = static_cast<std::uint32_t>(vertex_count_);
    for (int z = 0; z < rows; ++z) {
        std::uint32_t* ids = &ids_[(static_cast<std::size_t>(y & 1) * rows + z) * points * 3];
        const std::uint64_t *here = row(y, z), *above = row(std::min(y + 1, points_.y - 1), z),
                            *beyond = row(y, std::min(z + 1, rows - 1));
        for (int word = 0; word + 1 < words; ++word) {
            const auto add = [&]<int Axis>(std::uint64_t crossed) {
                for (; crossed != 0; crossed &= crossed - 1) {
                    const int x = word * 64 + std::countr_zero(crossed);
                    ids[x * 3 + Axis] = count;
                    vertices[count++] = make_vertex<Axis>(grid, {x, y, z});
                }
            };
            add.operator()<0>((here[word] ^ shifted(here + word)) &
                              first_bits(points - 1 - word * 64));
            add.operator()<1>(here[word] ^ above[word]);
            add.operator()<2>(here[word] ^ beyond[word]);
        }
    }
    vertex_count_ = count;
}

void MarchingCubes::add_triangles(int y) {
    const int points = points_.x, rows = points_.z, words = words_;
    std::array<std::ptrdiff_t, 24> to_edge{};
    for (CubeEdge edge = 0; edge < 24; ++edge) {
        const auto offset = [&](int axis) -> std::ptrdiff_t {
            return corner_offset(lower_corner(edge), axis);
        };
        to_edge[edge] =
            ((((y + offset(1)) & 1) * rows + offset(2)) * points + offset(0)) * 3 + edge_axis(edge);
    }
    const CubeCase* table = cube_table().data();
    make_room(indices_, index_count_ + std::size_t{15} * points * rows);
    std::uint32_t* out = indices_.data() + index_count_;
    for (int z = 0; z + 1 < rows; ++z) {
        const std::array near = {row(y, z), row(y, z + 1), row(y + 1, z), row(y + 1, z + 1)};
        for (int word = 0; word + 1 < words; ++word) {
            std::uint64_t differs = 0;
            for (const std::uint64_t* r : near)
                differs |= (r[word] ^ near[0][word]) | (shifted(r + word) ^ near[0][word]);
            for (differs &= first_bits(points - 1 - word * 64); differs != 0;
                 differs &= differs - 1) {
                const int bit = std::countr_zero(differs);
                std::uint64_t inside = 0;
                for (int r = 0; r < 4; ++r) {
                    const std::uint64_t pair = HWY_LIKELY(bit < 63)
                                                   ? near[r][word] >> bit
                                                   : near[r][word] >> 63 | near[r][word + 1] << 1;
                    inside |= (pair & 3) << (2 * r);
                }
                const CubeCase& cell = table[inside];
                const std::uint32_t* ids =
                    &ids_[(static_cast<std::size_t>(z) * points + word * 64 + bit) * 3];
                // Three triangles are written whatever the count, as a branch on it would
                // mispredict.
                for (int i = 0; i < 9; ++i) out[i] = ids[to_edge[cell.edges[i]]];
                if (cell.count > 9) {
                    for (int i = 9; i < 15; ++i) out[i] = ids[to_edge[cell.edges[i]]];
                }
                out += cell.count;
            }
        }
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
    inside_.assign(static_cast<std::size_t>(points_.y) * points_.z * words_, 0);
    ids_.resize(layer * 6);
    vertex_count_ = index_count_ = 0;
    HWY_DYNAMIC_DISPATCH(mark_inside)(grid, words_, inside_.data());
    for (int y = 0; y < points_.y; ++y) {
        add_vertices(grid, y);
        if (y > 0) add_triangles(y - 1);
    }
    return {std::span(vertices_).first(vertex_count_), std::span(indices_).first(index_count_)};
}

}  // namespace karst
#endif
