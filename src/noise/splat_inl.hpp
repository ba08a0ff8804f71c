// Noise on a grid by splatting: each lattice site is hashed once, and applied to the blocks of
// samples that it reaches. A block is eight vectors, which stay in registers meanwhile. Highway
// includes this once for each instruction set.
#if defined(KARST_NOISE_SPLAT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KARST_NOISE_SPLAT_INL
#undef KARST_NOISE_SPLAT_INL
#else
#define KARST_NOISE_SPLAT_INL
#endif

#include <bit>

#include "noise/lattice_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace karst::HWY_NAMESPACE {

/// Past either of these, sampling each point is faster. The second is in lattice units.
constexpr int max_sites = 1024, max_grid_width = 32;
constexpr int site_room = max_sites + 48, block_rows = 8;

/// A grid's coordinates on one axis.
struct GridAxis {
    /// What they mean is up to the kind of noise.
    alignas(64) std::uint32_t key[noise_grid_edge] = {};
    alignas(64) float fraction[noise_grid_edge] = {};
    alignas(64) float from_low[noise_grid_edge] = {};  ///< In lattice units, as are the next.
    double low = 0, high = 0;

    void measure(const LatticeAxis& axis, const double* coordinates) {
        const hn::Rebind<float, decltype(dd)> narrow;
        Doubles least = place(axis, coordinates), most = least;
        for (int i = double_lanes; i < noise_grid_edge; i += double_lanes) {
            least = hn::Min(least, place(axis, coordinates + i));
            most = hn::Max(most, place(axis, coordinates + i));
        }
        least = hn::MinOfLanes(dd, least);
        for (int i = 0; i < noise_grid_edge; i += double_lanes)
            hn::StoreU(hn::DemoteTo(narrow, place(axis, coordinates + i) - least), narrow,
                       from_low + i);
        low = hn::GetLane(least);
        high = hn::GetLane(hn::MaxOfLanes(dd, most));
    }
};

/// Whether splatting pays, for sites that lie that densely and reach that far.
inline bool is_worth_splatting(const GridAxis (&axes)[3], int dimensions, std::size_t layers,
                               double density, double reach) {
    double sites = density;
    for (int axis = 0; axis < 3; axis += dimensions == 3 ? 1 : 2) {
        if (axes[axis].high - axes[axis].low > max_grid_width) return false;
        sites *= axes[axis].high - axes[axis].low + 2 * reach;
    }
    return sites <= max_sites && sites * 6 <= static_cast<double>(layers * noise_grid_area);
}

/// The range of some samples on one axis.
struct Extent {
    float middle, half;

    template <int Count>
    static HWY_INLINE Extent of(const float* samples) {
        float low = samples[0], high = low;
        for (int i = 1; i < Count; ++i) {
            low = std::min(low, samples[i]);
            high = std::max(high, samples[i]);
        }
        return {(low + high) / 2, (high - low) / 2};
    }
    [[nodiscard]] HWY_INLINE Floats gap_squared(Floats site) const {
        const Floats gap = hn::Max(hn::Abs(site - splat(middle)) - splat(half), splat(0));
        return gap * gap;
    }
};

/// The sites that may reach some part of the grid, in their first order.
struct Nearby {
    int count = 0;
    alignas(64) std::uint32_t index[site_room];
    alignas(64) float reach_left[site_room];  ///< Squared, after the axes that have been culled by.
    alignas(64) float from_low[3][site_room];

    /// Calls `visit(n)` for each that reaches the extent on that axis. With `left`, it first writes
    /// there how far each reaches beyond that.
    template <class Visit>
    HWY_INLINE void for_each_reaching(int axis, Extent extent, float* left, Visit visit) const {
        for (int first = 0, end = count; first < end; first += 64) {
            std::uint64_t reaching = 0;
            for (int i = first; i < std::min(first + 64, end); i += lanes) {
                const Floats beyond =
                    load(reach_left + i) - extent.gap_squared(load(from_low[axis] + i));
                if (left != nullptr) store(beyond, left + i);
                std::uint64_t bits = 0;
                hn::StoreMaskBits(df, hn::Gt(beyond, splat(0)),
                                  reinterpret_cast<std::uint8_t*>(&bits));
                reaching |= bits << (i - first);
            }
            for (; reaching != 0; reaching &= reaching - 1)
                visit(static_cast<std::size_t>(first) + std::countr_zero(reaching));
        }
    }
    /// Keeps those of `from` that reach the extent, on y or else on z. `keep(n, site)` is told of
    /// each.
    template <int Axis, class Keep>
    HWY_INLINE void cull(const Nearby& from, Extent extent, Keep keep) {
        alignas(64) float left[site_room];
        std::size_t kept = 0;
        from.for_each_reaching(Axis, extent, left, [&](std::size_t n) HWY_ATTR {
            index[kept] = from.index[n];
            reach_left[kept] = left[n];
            from_low[0][kept] = from.from_low[0][n];
            if (Axis == 1) from_low[2][kept] = from.from_low[2][n];
            keep(kept++, from.index[n]);
        });
        end_at(static_cast<int>(kept));
    }
    /// What follows the last in its vector reaches nothing.
    HWY_INLINE void end_at(int end) {
        count = end;
        store(splat(-1), reach_left + end);
        for (float* axis : from_low) store(splat(0), axis + end);
    }
};

struct Sites {
    /// First its cell, from the grid's first; `settle` then makes it whatever the noise needs.
    alignas(64) std::uint32_t key[3][site_room];
    alignas(64) float gradient[3][site_room];
    Nearby all;

    /// Adds a line of cells along z, both ends included. Returns false if there is no room.
    HWY_INLINE bool add(int x, int y, int first_z, int last_z) {
        const int count = std::max(last_z - first_z + 1, 0);
        if (all.count + count > max_sites) return false;
        for (int i = 0; i < count; i += lanes) {
            hn::StoreU(word(x), du, key[0] + all.count + i);
            hn::StoreU(word(y), du, key[1] + all.count + i);
            hn::StoreU(hn::Iota(du, 0) + word(first_z + i), du, key[2] + all.count + i);
        }
        all.count += count;
        return true;
    }

    /// Hashes them. `first` is the cell that they were counted from, and `origin` is where that
    /// lies from the grid's lows.
    template <class Kind>
    HWY_INLINE void settle(const Octave& octave, const std::int64_t (&first)[3],
                           const double (&origin)[3]) {
        for (std::uint32_t* axis : key) hn::StoreU(word(0), du, axis + all.count);
        for (int i = 0; i < all.count; i += lanes) {
            Words cell[3];
            Floats steps[3];
            for (int axis = 0; axis < 3; ++axis) {
                steps[axis] = signed_value(load(key[axis] + i));
                cell[axis] = load(key[axis] + i) + word(static_cast<std::uint32_t>(first[axis]));
            }
            const Gradient g = HWY_NAMESPACE::gradient(
                hash_axis(octave.x, cell[0]) + hash_axis(octave.z, cell[2]) +
                (Kind::has_y ? hash_axis(octave.y, cell[1]) : word(0)));
            const Floats parts[3] = {g.x, g.y, g.z};
            for (int axis = 0; axis < 3; axis += Kind::has_y ? 1 : 2) {
                hn::Store(Kind::site_key(cell, axis), du, key[axis] + i);
                store(parts[axis], gradient[axis] + i);
                store(Kind::site_place(steps, axis, parts[axis]) +
                          splat(static_cast<float>(origin[axis])),
                      all.from_low[axis] + i);
            }
            hn::Store(hn::Iota(du, 0) + word(i), du, all.index + i);
            store(splat(Kind::cull_reach), all.reach_left + i);
        }
        all.end_at(all.count);
    }
};

/// What one site gives each row of a band, which is a block's rows right across the grid.
struct alignas(32) RowTerms {
    float square[block_rows], slope[block_rows];
};

/// `Kind` has the arithmetic: `offset` gives a site's distance from samples on one axis, `row_term`
/// takes the sum of its squares on y and z, `apply` adds the site to a vector of samples, and
/// `finish` ends that.
template <class Kind>
HWY_FLATTEN void splat_sites(const GridAxis (&axes)[3], const Sites& sites, int layers,
                             float* out) {
    constexpr int tall = Kind::has_y ? 2 : 1, deep = block_rows / tall;
    constexpr hn::CappedTag<float, block_rows> dr;
    constexpr hn::RebindToUnsigned<decltype(dr)> dk;
    constexpr int row_lanes = static_cast<int>(hn::MaxLanes(dr));
    Extent x_extents[noise_grid_edge / lanes];
    for (int x = 0; x < noise_grid_edge; x += lanes)
        x_extents[x / lanes] = Extent::of<lanes>(axes[0].from_low + x);
    Nearby slab, band;
    RowTerms terms[max_sites];
    for (int y = 0; y < layers; y += tall) {
        if (Kind::has_y)
            slab.cull<1>(sites.all, Extent::of<tall>(axes[1].from_low + y),
                         [](std::size_t, std::size_t) {});
        for (int z = 0; z < noise_grid_edge; z += deep) {
            alignas(32) std::uint32_t keys[2][block_rows];
            alignas(32) float fractions[2][block_rows];
            for (int row = 0; row < block_rows; ++row) {
                keys[0][row] = axes[1].key[y + row / deep];
                keys[1][row] = axes[2].key[z + row % deep];
                fractions[0][row] = axes[1].fraction[y + row / deep];
                fractions[1][row] = axes[2].fraction[z + row % deep];
            }
            band.cull<2>(
                Kind::has_y ? slab : sites.all, Extent::of<deep>(axes[2].from_low + z),
                [&](std::size_t n, std::size_t site) HWY_ATTR {
                    for (int row = 0; row < block_rows; row += row_lanes) {
                        const auto offset = [&](int axis, auto gradient) HWY_ATTR {
                            return Kind::offset(dr, hn::Load(dk, keys[axis - 1] + row),
                                                hn::Load(dr, fractions[axis - 1] + row),
                                                hn::Set(dk, sites.key[axis][site]), gradient);
                        };
                        const auto gz = hn::Set(dr, sites.gradient[2][site]), dz = offset(2, gz);
                        auto square = dz * dz, slope = gz * dz;
                        if (Kind::has_y) {
                            const auto gy = hn::Set(dr, sites.gradient[1][site]),
                                       dy = offset(1, gy);
                            square = dy * dy + square;
                            slope = gy * dy + slope;
                        }
                        hn::Store(Kind::row_term(dr, square), dr, terms[n].square + row);
                        if (Kind::has_slope) hn::Store(slope, dr, terms[n].slope + row);
                    }
                });
            for (int x = 0; x < noise_grid_edge; x += lanes) {
                const Words x_keys = load(axes[0].key + x);
                const Floats x_fractions = load(axes[0].fraction + x);
                Floats sums[block_rows];
                for (Floats& sum : sums) sum = splat(Kind::start);
                band.for_each_reaching(
                    0, x_extents[x / lanes], nullptr, [&](std::size_t n) HWY_ATTR {
                        const std::size_t site = band.index[n];
                        const Floats gx = splat(sites.gradient[0][site]);
                        const Floats dx =
                            Kind::offset(df, x_keys, x_fractions, word(sites.key[0][site]), gx);
                        const Floats square = dx * dx, slope = gx * dx;
#pragma GCC unroll 8
                        for (int row = 0; row < block_rows; ++row)
                            sums[row] = Kind::apply(sums[row], terms[n], row, square, slope);
                    });
#pragma GCC unroll 8
                for (int row = 0; row < block_rows; ++row) {
                    if (y + row / deep < layers)
                        store(Kind::finish(sums[row]), out + (y + row / deep) * noise_grid_area +
                                                           (z + row % deep) * noise_grid_edge + x);
                }
            }
        }
    }
}

}  // namespace karst::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
