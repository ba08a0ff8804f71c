// Cellular noise. The distance is capped at 1, so the neighbouring cells are all that can matter.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "noise/cellular.cpp"
#include <hwy/foreach_target.h>

#include "noise/splat_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace karst::HWY_NAMESPACE {
namespace {

/// The three cells round a vector of points on one axis. Offsets run from the points to the
/// cells' centres, in 2^-32 cells, which makes a Gradient a place in its cell as it stands.
struct Neighbours {
    Words hash[3];
    Floats offset[3];

    HWY_INLINE Neighbours(const LatticeAxis& axis, const Cells<max_point_batch>& cells, int i) {
        for (std::uint32_t n = 0; n < 3; ++n) {
            hash[n] = hash_axis(axis, load(cells.cell + i), n - 1);
            offset[n] =
                (splat(static_cast<float>(n) - 0.5F) - load(cells.fraction + i)) * splat(0x1p32F);
        }
    }
};

template <int Dimensions>
void at_points(const Octave& octave, const PointBatch& points, float* out) {
    constexpr bool has_y = Dimensions == 3;
    const BatchCells cells(octave, points);
    for (int i = 0; i < points.count; i += lanes) {
        const Neighbours x(octave.x, cells.x, i), z(octave.z, cells.z, i),
            y = has_y ? Neighbours(octave.y, cells.y, i) : z;
        Floats nearest = splat(0x1p64F);
        for (int b = 0; b < (has_y ? 3 : 1); ++b) {
            for (int c = 0; c < 3; ++c) {
                const Words yz_hash = has_y ? y.hash[b] + z.hash[c] : z.hash[c];
                for (int a = 0; a < 3; ++a) {
                    const Gradient g = gradient(x.hash[a] + yz_hash);
                    const Floats dx = x.offset[a] + g.x, dy = y.offset[b] + g.y,
                                 dz = z.offset[c] + g.z;
                    nearest = hn::Min(nearest, dx * dx + (has_y ? dy * dy + dz * dz : dz * dz));
                }
            }
        }
        store(hn::Sqrt(nearest) * splat(0x1p-32F), out + i);
    }
}

/// For `splat_sites`. A key is a cell. A site beyond a sample's neighbours is 1 away at least, so
/// it changes nothing.
template <int Dimensions>
struct FeaturePoints {
    static constexpr bool has_y = Dimensions == 3, has_slope = false;
    static constexpr float start = 0x1p64F, cull_reach = 1.002F;

    static HWY_INLINE Words site_key(const Words (&cell)[3], int axis) { return cell[axis]; }
    static HWY_INLINE Floats site_place(const Floats (&steps)[3], int axis, Floats gradient) {
        return steps[axis] + gradient * splat(0x1p-32F);
    }
    template <class D, class Keys>
    static HWY_INLINE hn::Vec<D> offset(D d, Keys sample, hn::Vec<D> fraction, Keys site,
                                        hn::Vec<D> gradient) {
        const auto cells = hn::ConvertTo(d, hn::BitCast(hn::RebindToSigned<D>(), site - sample));
        return (cells + hn::Set(d, 0.5F) - fraction) * hn::Set(d, 0x1p32F) + gradient;
    }
    template <class D>
    static HWY_INLINE hn::Vec<D> row_term(D /*d*/, hn::Vec<D> square) {
        return square;
    }
    static HWY_INLINE Floats apply(Floats nearest, const RowTerms& terms, int row, Floats square,
                                   Floats /*slope*/) {
        return hn::Min(nearest, square + splat(terms.square[row]));
    }
    static HWY_INLINE Floats finish(Floats nearest) { return hn::Sqrt(nearest) * splat(0x1p-32F); }
};

template <int Dimensions>
bool on_grid(const Octave& octave, const NoiseGrid& grid, float* out) {
    using Kind = FeaturePoints<Dimensions>;
    GridAxis axes[3];
    std::int64_t first[3] = {};
    int last[3] = {};
    double origin[3] = {};
    const auto fill = [&](int axis, const LatticeAxis& key, const double* coordinates) HWY_ATTR {
        axes[axis].measure(key, coordinates);
        const Cells<noise_grid_edge> cells(key, coordinates);
        std::ranges::copy(cells.cell, axes[axis].key);
        std::ranges::copy(cells.fraction, axes[axis].fraction);
        const double cell = std::floor(axes[axis].low) - 1;
        first[axis] = static_cast<std::int64_t>(cell);
        last[axis] = static_cast<int>(std::min<double>(axes[axis].high - cell + 1, max_sites));
        origin[axis] = cell + 0.5 - axes[axis].low;
    };
    fill(0, octave.x, grid.x.data());
    if (Kind::has_y) fill(1, octave.y, padded_layers(grid).data());
    fill(2, octave.z, grid.z.data());
    if (!is_worth_splatting(axes, Dimensions, grid.y.size(), 1, 1.5)) return false;
    Sites sites;
    for (int x = 0; x <= last[0]; ++x) {
        for (int y = 0; y <= last[1]; ++y) {
            if (!sites.add(x, y, 0, last[2])) return false;
        }
    }
    sites.settle<Kind>(octave, first, origin);
    splat_sites<Kind>(axes, sites, static_cast<int>(grid.y.size()), out);
    return true;
}

}  // namespace

bool cellular_on_grid(const Octave& octave, const NoiseGrid& grid, float* out) {
    return (octave.dimensions == 2 ? on_grid<2> : on_grid<3>)(octave, grid, out);
}

void cellular_on_points(const Octave& octave, const PointBatch& points, float* out) {
    (octave.dimensions == 2 ? at_points<2> : at_points<3>)(octave, points, out);
}

}  // namespace karst::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karst {

HWY_EXPORT(cellular_on_points);
HWY_EXPORT(cellular_on_grid);

bool cellular_grid(const Octave& octave, const NoiseGrid& grid, float* out) {
    return HWY_DYNAMIC_DISPATCH(cellular_on_grid)(octave, grid, out);
}

void cellular_points(const Octave& octave, const PointBatch& points, float* out) {
    HWY_DYNAMIC_DISPATCH(cellular_on_points)(octave, points, out);
}

}  // namespace karst
#endif
