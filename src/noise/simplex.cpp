// Simplex noise: the sum of a small round ripple at each lattice vertex. A point finds the corners
// of its simplex and adds theirs. A grid instead splats each vertex's ripple onto
// the samples that it reaches. Offsets from vertices are exact fixed-point differences, and both
// paths add in the same order, so they agree to the bit.
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "noise/simplex.cpp"
#include <hwy/foreach_target.h>

#include "noise/simplex_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace karst::HWY_NAMESPACE {
namespace {

/// A vector of points along one axis, seen from the first corner of their simplices.
struct FromCorner {
    Floats offset;
    Words low_hash, high_hash;
};

/// For each axis, a batch's coordinates in fixed point, and the cells of the skewed lattice.
struct SkewedCells {
    alignas(64) std::uint32_t cell[3][max_point_batch], fixed[3][max_point_batch];

    template <int Dimensions, bool Near>
    HWY_INLINE void fill(const Octave octave, const PointBatch points) {
        constexpr bool has_y = Dimensions == 3;
        for (int i = 0; i < points.count; i += double_lanes) {
            const Doubles p[3] = {place<Near>(octave.x, points.x + i),
                                  has_y ? place<Near>(octave.y, points.y + i) : hn::Zero(dd),
                                  place<Near>(octave.z, points.z + i)};
            const Doubles skew =
                (has_y ? p[0] + p[1] + p[2] : p[0] + p[2]) * hn::Set(dd, Lattice<Dimensions>::skew);
            for (int axis = 0; axis < 3; axis += has_y ? 1 : 2) {
                store_wrapped<Near>(hn::Floor(p[axis] + skew), cell[axis] + i);
                store_fixed<Dimensions, Near>(p[axis], fixed[axis] + i);
            }
        }
    }
};

template <int Dimensions>
void at_points(const Octave& octave, const PointBatch& points, float* out) {
    using L = Lattice<Dimensions>;
    constexpr bool has_y = Dimensions == 3;
    const int count = points.count;
    SkewedCells cells;
    points.is_near(octave) ? cells.fill<Dimensions, true>(octave, points)
                           : cells.fill<Dimensions, false>(octave, points);
    const BatchHashes hashes[3] = {{octave.x, cells.cell[0], count},
                                   {octave.y, cells.cell[1], has_y ? count : 0},
                                   {octave.z, cells.cell[2], count}};
    alignas(64) float offsets[3][max_point_batch];
    for (int i = 0; i < count; i += lanes) {
        const Words back = (load(cells.cell[0] + i) + load(cells.cell[2] + i) +
                            (has_y ? load(cells.cell[1] + i) : word(0))) *
                           word(L::unskew);
        for (int axis = 0; axis < 3; axis += has_y ? 1 : 2)
            store(offset(load(cells.fixed[axis] + i),
                         load(cells.cell[axis] + i) * word(L::unit) - back),
                  offsets[axis] + i);
    }
    for (int i = 0; i < count; i += lanes) {
        const auto from_corner = [&](int axis) HWY_ATTR {
            return FromCorner{load(offsets[axis] + i), load(hashes[axis].low + i),
                              load(hashes[axis].high + i)};
        };
        const FromCorner x = from_corner(0), z = from_corner(2),
                         y = has_y ? from_corner(1) : FromCorner{splat(0), word(0), word(0)};

        const auto corner = [](Words hash, Floats dx, Floats dy, Floats dz) HWY_ATTR {
            const Gradient g = gradient(hash);
            const Floats across = has_y ? dy * dy + dz * dz : dz * dz;
            const Floats slope = has_y ? g.y * dy + g.z * dz : g.z * dz;
            return ripple(splat(L::reach) - across - dx * dx, g.x * dx + slope);
        };
        // The corner that is `steps` edges on, along the axes whose masks are set.
        using Mask = hn::Mask<decltype(df)>;
        const auto between = [&](float steps, Mask on_x, Mask on_y, Mask on_z) HWY_ATTR {
            const auto moved = [&](const FromCorner& from, Mask on) HWY_ATTR {
                return from.offset +
                       hn::IfThenElse(on, splat(steps * L::back - L::one), splat(steps * L::back));
            };
            const auto hash = [](const FromCorner& from, Mask on) HWY_ATTR {
                return hn::BitCast(du, hn::IfThenElse(on, hn::BitCast(df, from.high_hash),
                                                      hn::BitCast(df, from.low_hash)));
            };
            return corner(hash(x, on_x) + hash(z, on_z) + (has_y ? hash(y, on_y) : word(0)),
                          moved(x, on_x), moved(y, on_y), moved(z, on_z));
        };
        const Mask xz = hn::Ge(x.offset, z.offset), zx = hn::Lt(x.offset, z.offset);
        Floats sum =
            splat(0) + corner(x.low_hash + y.low_hash + z.low_hash, x.offset, y.offset, z.offset);
        if constexpr (has_y) {
            const Mask xy = hn::Ge(x.offset, y.offset), yx = hn::Lt(x.offset, y.offset),
                       yz = hn::Ge(y.offset, z.offset), zy = hn::Lt(y.offset, z.offset);
            sum = sum + between(1, hn::And(xy, xz), hn::And(yx, yz), hn::And(zx, zy));
            sum = sum + between(2, hn::Or(xy, xz), hn::Or(yx, yz), hn::Or(zx, zy));
        } else {
            sum = sum + between(1, xz, xz, zx);
        }
        const Floats far = splat(Dimensions * L::back - L::one);
        sum = sum + corner(x.high_hash + y.high_hash + z.high_hash, x.offset + far, y.offset + far,
                           z.offset + far);
        store(to_unit_range(sum, L::scale), out + i);
    }
}

/// For `splat_sites`. A key is a place in fixed point.
template <int Dimensions>
struct Ripples {
    using L = Lattice<Dimensions>;
    static constexpr bool has_y = Dimensions == 3, has_slope = true;
    static constexpr float start = 0, cull_reach = 0.5F;
    static constexpr double unskew = double{L::unskew} / L::unit;

    static HWY_INLINE Words site_key(const Words (&cell)[3], int axis) {
        return cell[axis] * word(L::unit) - (cell[0] + cell[1] + cell[2]) * word(L::unskew);
    }
    static HWY_INLINE Floats site_place(const Floats (&steps)[3], int axis, Floats /*gradient*/) {
        return steps[axis] - (steps[0] + steps[1] + steps[2]) * splat(static_cast<float>(unskew));
    }
    template <class D, class Keys>
    static HWY_INLINE hn::Vec<D> offset(D d, Keys sample, hn::Vec<D> /*fraction*/, Keys site,
                                        hn::Vec<D> /*gradient*/) {
        return hn::ConvertTo(d, hn::BitCast(hn::RebindToSigned<D>(), sample - site)) *
               hn::Set(d, 0x1p-20F);
    }
    template <class D>
    static HWY_INLINE hn::Vec<D> row_term(D d, hn::Vec<D> square) {
        return hn::Set(d, L::reach) - square;
    }
    static HWY_INLINE Floats apply(Floats sum, const RowTerms& terms, int row, Floats square,
                                   Floats slope) {
        return sum + ripple(splat(terms.square[row]) - square, slope + splat(terms.slope[row]));
    }
    static HWY_INLINE Floats finish(Floats sum) { return to_unit_range(sum, L::scale); }
};

template <int Dimensions>
bool on_grid(const Octave& octave, const NoiseGrid& grid, float* out) {
    using Kind = Ripples<Dimensions>;
    constexpr double radius = 0.7072, unskew = Kind::unskew;
    GridAxis axes[3];
    const auto fill = [&](GridAxis& axis, const LatticeAxis& key,
                          const double* coordinates) HWY_ATTR {
        axis.measure(key, coordinates);
        for (int i = 0; i < noise_grid_edge; i += double_lanes)
            store_fixed<Dimensions>(place(key, coordinates + i), axis.key + i);
    };
    fill(axes[0], octave.x, grid.x.data());
    if (Kind::has_y) fill(axes[1], octave.y, padded_layers(grid).data());
    fill(axes[2], octave.z, grid.z.data());
    if (!is_worth_splatting(axes, Dimensions, grid.y.size(), 1 / (1 - Dimensions * unskew), radius))
        return false;

    const double low_skew = (axes[0].low + axes[1].low + axes[2].low) * Kind::L::skew;
    const double high_skew = (axes[0].high + axes[1].high + axes[2].high) * Kind::L::skew;
    std::int64_t first[3] = {};
    int last[3] = {};
    for (int axis = 0; axis < 3; axis += Kind::has_y ? 1 : 2) {
        first[axis] = static_cast<std::int64_t>(std::floor(axes[axis].low + low_skew));
        last[axis] = static_cast<int>(
            static_cast<std::int64_t>(std::floor(axes[axis].high + high_skew)) + 1 - first[axis]);
    }
    double origin[3], far_side[3];
    for (int axis = 0; axis < 3; ++axis) {
        origin[axis] = static_cast<double>(first[axis]) - axes[axis].low -
                       static_cast<double>(first[0] + first[1] + first[2]) * unskew;
        far_side[axis] = axes[axis].high - axes[axis].low + radius;
    }
    // In this order every sample meets its corners as `at_points` does.
    Sites sites;
    for (int i = 0; i <= last[0]; ++i) {
        for (int j = 0; j <= last[1]; ++j) {
            // Each step along k moves the vertex up z, and down the other axes.
            const double back = (i + j) * unskew, x = origin[0] + i - back,
                         y = origin[1] + j - back, z = origin[2] - back;
            double low =
                std::max((x - far_side[0]) * (1 / unskew), (-radius - z) * (1 / (1 - unskew)));
            double high =
                std::min((x + radius) * (1 / unskew), (far_side[2] - z) * (1 / (1 - unskew)));
            if (Kind::has_y) {
                low = std::max(low, (y - far_side[1]) * (1 / unskew));
                high = std::min(high, (y + radius) * (1 / unskew));
            }
            if (!sites.add(i, j, static_cast<int>(std::ceil(low)),
                           static_cast<int>(std::floor(high))))
                return false;
        }
    }
    sites.settle<Kind>(octave, first, origin);
    splat_sites<Kind>(axes, sites, static_cast<int>(grid.y.size()), out);
    return true;
}

}  // namespace

HWY_FLATTEN void simplex_on_points(const Octave& octave, const PointBatch& points, float* out) {
    return octave.dimensions == 2 ? at_points<2>(octave, points, out)
                                  : at_points<3>(octave, points, out);
}

bool simplex_on_grid(const Octave& octave, const NoiseGrid& grid, float* out) {
    return (octave.dimensions == 2 ? on_grid<2> : on_grid<3>)(octave, grid, out);
}

}  // namespace karst::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karst {

HWY_EXPORT(simplex_on_points);
HWY_EXPORT(simplex_on_grid);

void simplex_points(const Octave& octave, const PointBatch& points, float* out) {
    HWY_DYNAMIC_DISPATCH(simplex_on_points)(octave, points, out);
}

bool simplex_grid(const Octave& octave, const NoiseGrid& grid, float* out) {
    if (octave.dimensions == 2 && simplex_fine_plane(octave, grid, out)) return true;
    return HWY_DYNAMIC_DISPATCH(simplex_on_grid)(octave, grid, out);
}

}  // namespace karst
#endif
