// Simplex noise: the sum of a small round ripple at each lattice vertex. A point finds the corners
// of its simplex and adds theirs. A grid instead visits each vertex once and adds its ripple to
// the rows that it reaches. Offsets from vertices are exact fixed-point differences, and both
// paths add in the same order, so they agree to the bit.
#include <bit>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "noise/simplex.cpp"
#include <hwy/foreach_target.h>

#include "noise/lattice_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace karst::HWY_NAMESPACE {
namespace {

/// Vertex (i, j, k) lies at i * unit - (i + j + k) * unskew on x, in fixed point, and so on.
template <int Dimensions>
struct Lattice {
    static constexpr std::uint32_t unit = Dimensions == 2 ? 1U << 20 : 6U << 20;
    static constexpr std::uint32_t unskew = Dimensions == 2 ? 221590 : 1U << 20;
    static constexpr double skew = double{unskew} / (unit - Dimensions * unskew);
    /// Float offsets are fixed-point ones over 2^20; this is one lattice unit among them.
    static constexpr float one = unit * 0x1p-20F;
    static constexpr float back = unskew * 0x1p-20F;
    /// Squared. At 0.5 a ripple would just touch the simplices that it is no corner of.
    static constexpr float reach = 0.499F * one * one;
    static constexpr float scale =
        (Dimensions == 2 ? 70.F : 72.F / (1296.F * 1296.F * 6.F)) * 0x1p-31F;
};

template <int Dimensions>
HWY_INLINE void store_fixed(Doubles p, std::uint32_t* to) {
    store_wrapped(hn::Floor(p * hn::Set(dd, Lattice<Dimensions>::unit)), to);
}

HWY_INLINE Floats offset(Words fixed, Words vertex) {
    return signed_value(fixed - vertex) * splat(0x1p-20F);
}

HWY_INLINE Floats ripple(Floats reach_left, Floats slope) {
    const Floats t = hn::Max(reach_left, splat(0));
    const Floats square = t * t;
    return square * square * slope;
}

/// A vector of points along one axis, seen from the first corner of their simplices.
struct FromCorner {
    Floats offset;
    Words low_hash, high_hash;
};

template <int Dimensions>
void at_points(const Octave& octave, const PointBatch& points, float* out) {
    using L = Lattice<Dimensions>;
    constexpr bool has_y = Dimensions == 3;
    std::uint32_t cell[3][point_batch], fixed[3][point_batch];
    for (int i = 0; i < point_batch; i += double_lanes) {
        const Doubles p[3] = {place(octave.x, points.x + i),
                              has_y ? place(octave.y, points.y + i) : hn::Zero(dd),
                              place(octave.z, points.z + i)};
        const Doubles skew = (p[0] + p[1] + p[2]) * hn::Set(dd, L::skew);
        for (int axis = 0; axis < 3; axis += has_y ? 1 : 2) {
            store_wrapped(hn::Floor(p[axis] + skew), cell[axis] + i);
            store_fixed<Dimensions>(p[axis], fixed[axis] + i);
        }
    }
    for (int i = 0; i < point_batch; i += lanes) {
        const Words cell_sum =
            load(cell[0] + i) + load(cell[2] + i) + (has_y ? load(cell[1] + i) : word(0));
        const auto from_corner = [&](int axis, const LatticeAxis& key) HWY_ATTR {
            const Words c = load(cell[axis] + i);
            const Words vertex = c * word(L::unit) - cell_sum * word(L::unskew);
            return FromCorner{offset(load(fixed[axis] + i), vertex), hash_axis(key, c),
                              hash_axis(key, c + word(1))};
        };
        const FromCorner x = from_corner(0, octave.x), z = from_corner(2, octave.z);
        const FromCorner y =
            has_y ? from_corner(1, octave.y) : FromCorner{splat(0), word(0), word(0)};

        // Adds the corner that is `steps` edges on, along the axes whose masks are set.
        using Mask = hn::Mask<decltype(df)>;
        Floats sum = splat(0);
        const auto add = [&](float steps, Mask on_x, Mask on_y, Mask on_z) HWY_ATTR {
            const auto moved = [&](const FromCorner& from, Mask on) HWY_ATTR {
                return from.offset +
                       hn::IfThenElse(on, splat(steps * L::back - L::one), splat(steps * L::back));
            };
            const auto hash = [](const FromCorner& from, Mask on) HWY_ATTR {
                return hn::IfThenElse(hn::RebindMask(du, on), from.high_hash, from.low_hash);
            };
            const Gradient g = gradient(hash(x, on_x) + hash(y, on_y) + hash(z, on_z));
            const Floats dx = moved(x, on_x), dy = moved(y, on_y), dz = moved(z, on_z);
            const Floats across = has_y ? dy * dy + dz * dz : dz * dz;
            const Floats slope = has_y ? g.y * dy + g.z * dz : g.z * dz;
            sum = sum + ripple(splat(L::reach) - across - dx * dx, g.x * dx + slope);
        };
        const Mask none = hn::Lt(splat(0), splat(0)), all = hn::Not(none);
        const Mask xz = hn::Ge(x.offset, z.offset);
        add(0, none, none, none);
        if constexpr (has_y) {
            const Mask xy = hn::Ge(x.offset, y.offset), yz = hn::Ge(y.offset, z.offset);
            add(1, hn::And(xy, xz), hn::AndNot(xy, yz), hn::Not(hn::Or(xz, yz)));
            add(2, hn::Or(xy, xz), hn::Or(hn::Not(xy), yz), hn::Not(hn::And(xz, yz)));
        } else {
            add(1, xz, none, hn::Not(xz));
        }
        add(Dimensions, all, all, all);
        store(to_unit_range(sum, L::scale), out + i);
    }
}

/// A grid's coordinates on one axis.
struct GridAxis {
    std::uint32_t fixed[noise_grid_edge] = {};
    double low = 0, high = 0;  ///< In lattice units.

    template <int Dimensions>
    void fill(const LatticeAxis& key, const double* coordinates) {
        Doubles least = place(key, coordinates), most = least;
        for (int i = 0; i < noise_grid_edge; i += double_lanes) {
            const Doubles p = place(key, coordinates + i);
            store_fixed<Dimensions>(p, fixed + i);
            least = hn::Min(least, p);
            most = hn::Max(most, p);
        }
        low = hn::GetLane(hn::MinOfLanes(dd, least));
        high = hn::GetLane(hn::MaxOfLanes(dd, most));
    }
    [[nodiscard]] double gap_squared(double p) const {
        const double gap = std::max(std::max(low - p, p - high), 0.0);
        return gap * gap;
    }
};

HWY_INLINE std::uint32_t positive_lanes(Floats value) {
    std::uint8_t bits[8] = {};
    hn::StoreMaskBits(df, hn::Gt(value, splat(0)), bits);
    return bits[0] | std::uint32_t{bits[1]} << 8;
}

template <int Dimensions>
void add_vertex(const Octave& octave, const GridAxis (&axes)[3], std::size_t layers,
                const std::uint32_t (&cell)[3], float* out) {
    using L = Lattice<Dimensions>;
    constexpr bool has_y = Dimensions == 3;
    constexpr int vectors = noise_grid_edge / lanes;
    const std::uint32_t back = (cell[0] + cell[1] + cell[2]) * L::unskew;
    const Gradient g =
        gradient(hash_axis(octave.x, word(cell[0])) + hash_axis(octave.z, word(cell[2])) +
                 (has_y ? hash_axis(octave.y, word(cell[1])) : word(0)));
    Floats x_square[vectors], x_slope[vectors], dz[vectors];
    bool reached[vectors];
    for (int v = 0, i = 0; v < vectors; ++v, i += lanes) {
        const Floats dx = offset(load(axes[0].fixed + i), word(cell[0] * L::unit - back));
        dz[v] = offset(load(axes[2].fixed + i), word(cell[2] * L::unit - back));
        x_square[v] = dx * dx;
        x_slope[v] = g.x * dx;
        reached[v] = positive_lanes(splat(L::reach) - x_square[v]) != 0;
    }
    for (std::size_t j = 0; j < layers; ++j, out += noise_grid_area) {
        const Floats dy = offset(word(axes[1].fixed[j]), word(cell[1] * L::unit - back));
        float reach_left[noise_grid_edge], slope[noise_grid_edge];
        std::uint32_t rows = 0;
        for (int v = 0, i = 0; v < vectors; ++v, i += lanes) {
            const Floats left = splat(L::reach) - (has_y ? dy * dy + dz[v] * dz[v] : dz[v] * dz[v]);
            store(left, reach_left + i);
            store(has_y ? g.y * dy + g.z * dz[v] : g.z * dz[v], slope + i);
            rows |= positive_lanes(left) << i;
        }
        for (; rows != 0; rows &= rows - 1) {
            const int k = std::countr_zero(rows);
            const Floats row_left = splat(reach_left[k]), row_slope = splat(slope[k]);
            float* row = out + std::ptrdiff_t{k} * noise_grid_edge;
            for (int v = 0; v < vectors; ++v, row += lanes) {
                if (!reached[v]) continue;
                store(load(row) + ripple(row_left - x_square[v], x_slope[v] + row_slope), row);
            }
        }
    }
}

template <int Dimensions>
bool on_grid(const Octave& octave, const NoiseGrid& grid, float* out) {
    using L = Lattice<Dimensions>;
    GridAxis axes[3];
    axes[0].fill<Dimensions>(octave.x, grid.x.data());
    if (Dimensions == 3) axes[1].fill<Dimensions>(octave.y, padded_layers(grid).data());
    axes[2].fill<Dimensions>(octave.z, grid.z.data());

    const double low_skew = (axes[0].low + axes[1].low + axes[2].low) * L::skew;
    const double high_skew = (axes[0].high + axes[1].high + axes[2].high) * L::skew;
    std::int64_t first[3] = {}, last[3] = {};
    double candidates = 1;
    for (int axis = 0; axis < 3; axis += Dimensions == 3 ? 1 : 2) {
        first[axis] = static_cast<std::int64_t>(std::floor(axes[axis].low + low_skew));
        last[axis] = static_cast<std::int64_t>(std::floor(axes[axis].high + high_skew)) + 1;
        candidates *= static_cast<double>(last[axis] - first[axis] + 1);
        if (last[axis] - first[axis] > 256) return false;  // Fixed-point offsets would wrap.
    }
    const std::size_t count = grid.y.size() * noise_grid_area;
    if (candidates * 8 > static_cast<double>(count)) return false;

    std::fill_n(out, count, 0.F);
    for (std::int64_t i = first[0]; i <= last[0]; ++i) {
        for (std::int64_t j = first[1]; j <= last[1]; ++j) {
            for (std::int64_t k = first[2]; k <= last[2]; ++k) {
                const double back = static_cast<double>(i + j + k) * (double{L::unskew} / L::unit);
                const double gap =
                    axes[0].gap_squared(static_cast<double>(i) - back) +
                    axes[2].gap_squared(static_cast<double>(k) - back) +
                    (Dimensions == 3 ? axes[1].gap_squared(static_cast<double>(j) - back) : 0);
                if (gap >= 0.5) continue;
                add_vertex<Dimensions>(
                    octave, axes, grid.y.size(),
                    {static_cast<std::uint32_t>(i), static_cast<std::uint32_t>(j),
                     static_cast<std::uint32_t>(k)},
                    out);
            }
        }
    }
    for (std::size_t i = 0; i < count; i += lanes)
        store(to_unit_range(load(out + i), L::scale), out + i);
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
    return HWY_DYNAMIC_DISPATCH(simplex_on_grid)(octave, grid, out);
}

}  // namespace karst
#endif
