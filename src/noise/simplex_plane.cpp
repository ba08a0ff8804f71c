// Simplex noise on a flat grid whose features are a few samples wide. Each sample adds the corners
// of its triangle, as a point does and to the same bits, but each vertex is hashed only once.
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "noise/simplex_plane.cpp"
#include <hwy/foreach_target.h>

#include "noise/simplex_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace karst::HWY_NAMESPACE {
namespace {

/// The hashes of the vertices under a flat grid. Two rows of the lattice are interleaved, so that
/// one load has all that a vector of samples needs, and a shuffle stands in for a gather.
struct VertexTable {
    static constexpr int max_width =
        8;  ///< Of the grid, in lattice units. Offsets then fit a float.
    static constexpr int side = 32, row_words = 2 * side;
    alignas(64) std::uint32_t words[(side / 2 + 2) * row_words];

    /// For so many cells on each axis from `first`.
    HWY_INLINE VertexTable(const Octave& octave, const std::uint32_t (&first)[2], int cells) {
        const Words lane = hn::Iota(du, 0), upper = hn::And(lane, word(1));
        alignas(64) std::uint32_t rows[side] = {};
        for (int v = 0; v < cells + 2; v += lanes)
            hn::Store(hash_axis(octave.z, lane + word(first[1] + v)), du, rows + v);
        for (int at = 0; at < 2 * cells + lanes; at += lanes) {
            const Words columns =
                hash_axis(octave.x, hn::ShiftRight<1>(lane + word(at)) + word(first[0]));
            for (int v = 0; v <= cells; ++v)
                hn::Store(mixed(columns + hn::IfThenElse(hn::Eq(upper, word(0)), word(rows[v]),
                                                         word(rows[v + 1]))),
                          du, words + v * row_words + at);
        }
    }
};

/// A whole number under 2^23 in the lowest bits, with `bias` above. That is quicker than
/// converting.
constexpr std::uint32_t bias = 0x4b000000;
HWY_INLINE Words biased(Floats whole) { return hn::BitCast(du, whole + splat(0x1p23F)); }

}  // namespace

/// Floats find each sample's cell. Where they differ from doubles, it is only in a corner whose
/// ripple ends short of the sample.
HWY_FLATTEN bool simplex_on_fine_plane(const Octave& octave, const NoiseGrid& grid, float* out) {
    using L = Lattice<2>;
    constexpr int edge = noise_grid_edge;
    constexpr auto skew = static_cast<float>(L::skew);
    // Where a grid has only a few vertices, splatting them is faster.
    if (std::abs(grid.x[edge - 1] - grid.x[0]) * octave.x.frequency < 1.5) return false;
    GridAxis xs, zs;
    xs.measure(octave.x, grid.x.data());
    zs.measure(octave.z, grid.z.data());
    const double width = std::max(xs.high - xs.low, zs.high - zs.low);
    if (width > VertexTable::max_width) return false;

    // From here on, places and cells are counted from a vertex just before the grid.
    const double low_skew = (xs.low + zs.low) * L::skew - 0.001;
    const auto cell_of = [&](const GridAxis& axis) {
        return static_cast<std::uint32_t>(
            static_cast<std::int64_t>(std::floor(axis.low + low_skew)));
    };
    const std::uint32_t first[2] = {cell_of(xs), cell_of(zs)};
    alignas(64) float places[2][edge];
    for (int axis = 0; axis < 2; ++axis) {
        alignas(64) std::uint32_t fixed[edge];
        for (int i = 0; i < edge; i += double_lanes)
            store_fixed<2>(
                place(axis == 0 ? octave.x : octave.z, &(axis == 0 ? grid.x : grid.z)[i]),
                fixed + i);
        const Words vertex = word(first[axis] * L::unit - (first[0] + first[1]) * L::unskew);
        for (int i = 0; i < edge; i += lanes)
            store(offset(load(fixed + i), vertex), places[axis] + i);
    }
    alignas(64) float z_along[edge], z_across[edge];
    for (int i = 0; i < edge; i += lanes) {
        store(load(places[1] + i) * splat(1 + skew), z_along + i);
        store(load(places[1] + i) * splat(skew), z_across + i);
    }

    // A vector's cells must lie in two rows of the table, and in one load from each.
    constexpr float max_span = std::min((lanes / 2.F - 1.01F) / (1 + skew), 0.99F / skew);
    alignas(64) std::uint32_t starts[edge / lanes][edge], first_indices[edge / lanes][edge];
    for (int column = 0; column < edge / lanes; ++column) {
        const Floats x = load(places[0] + column * lanes), least = hn::MinOfLanes(df, x);
        if (!hn::AllTrue(df, hn::Le(x - least, splat(max_span)))) return false;
        for (int i = 0; i < edge; i += lanes) {
            const Floats u = hn::Floor(least * splat(1 + skew) + load(z_across + i)),
                         v = hn::Floor(least * splat(skew) + load(z_along + i));
            hn::Store(biased(u + u + v * splat(VertexTable::row_words)) - word(bias), du,
                      starts[column] + i);
            hn::Store(biased(u + u + v), du, first_indices[column] + i);
        }
    }
    const VertexTable table(octave, first, static_cast<int>(width * (1 + 2 * L::skew) + 2.01));

    for (int column = 0; column < edge / lanes; ++column) {
        const Floats x = load(places[0] + column * lanes), x_along = x * splat(1 + skew),
                     x_across = x * splat(skew);
        // In two loops, as each is then short enough for a CPU to overlap its rounds.
        alignas(64) float offsets[edge][2][lanes];
        alignas(64) std::uint32_t hashes[edge][3][lanes];
        for (int row = 0; row < edge; ++row) {
            const Floats u = hn::Floor(x_along + splat(z_across[row])),
                         v = hn::Floor(x_across + splat(z_along[row])), steps = u + v,
                         back = steps * splat(L::back), dx = x - u + back,
                         dz = splat(places[1][row]) - v + back;
            const auto indices =
                hn::IndicesFromVec(du, biased(steps + u) - word(first_indices[column][row]));
            const auto hash = [&](int on_x, int on_z) HWY_ATTR {
                return hn::TableLookupLanes(load(table.words + starts[column][row] + 2 * on_x +
                                                 on_z * VertexTable::row_words),
                                            indices);
            };
            store(dx, offsets[row][0]);
            store(dz, offsets[row][1]);
            hn::Store(hash(0, 0), du, hashes[row][0]);
            hn::Store(hn::IfThenElse(hn::RebindMask(du, hn::Ge(dx, dz)), hash(1, 0), hash(0, 1)),
                      du, hashes[row][1]);
            hn::Store(hash(1, 1), du, hashes[row][2]);
        }
        for (int row = 0; row < edge; ++row) {
            const Floats dx = load(offsets[row][0]), dz = load(offsets[row][1]);
            const auto corner = [&](int which, Floats on_x, Floats on_z) HWY_ATTR {
                const Gradient g = gradient_of_mixed(load(hashes[row][which]));
                return ripple(splat(L::reach) - on_z * on_z - on_x * on_x, g.x * on_x + g.z * on_z);
            };
            const Floats step = hn::IfThenElseZero(hn::Ge(dx, dz), splat(L::one)),
                         far = splat(2 * L::back - L::one);
            const Floats sum =
                splat(0) + corner(0, dx, dz) +
                corner(1, dx + (splat(L::back) - step), dz + (splat(L::back - L::one) + step)) +
                corner(2, dx + far, dz + far);
            store(to_unit_range(sum, L::scale), out + row * edge + column * lanes);
        }
    }
    return true;
}

}  // namespace karst::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karst {

HWY_EXPORT(simplex_on_fine_plane);

bool simplex_fine_plane(const Octave& octave, const NoiseGrid& grid, float* out) {
    return HWY_DYNAMIC_DISPATCH(simplex_on_fine_plane)(octave, grid, out);
}

}  // namespace karst
#endif
