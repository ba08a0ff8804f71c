// Cellular noise. The distance is capped at 1, so the neighbouring cells are all that can matter.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "noise/cellular.cpp"
#include <hwy/foreach_target.h>

#include "noise/lattice_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace karst::HWY_NAMESPACE {
namespace {

/// The three cells round a vector of points on one axis. Offsets run from the points to the
/// cells' centres, in 2^-32 cells, which makes a Gradient a place in its cell as it stands.
struct Neighbours {
    Words hash[3];
    Floats offset[3];

    HWY_INLINE Neighbours(const LatticeAxis& axis, const Cells<point_batch>& cells, int i) {
        for (std::uint32_t n = 0; n < 3; ++n) {
            hash[n] = hash_axis(axis, load(cells.cell + i) + word(n - 1));
            offset[n] =
                (splat(static_cast<float>(n) - 0.5F) - load(cells.fraction + i)) * splat(0x1p32F);
        }
    }
};

template <int Dimensions>
void at_points(const Octave& octave, const PointBatch& points, float* out) {
    constexpr bool has_y = Dimensions == 3;
    const Cells<point_batch> xs(octave.x, points.x), ys(octave.y, points.y), zs(octave.z, points.z);
    for (int i = 0; i < point_batch; i += lanes) {
        const Neighbours x(octave.x, xs, i), y(octave.y, ys, i), z(octave.z, zs, i);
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

}  // namespace

void cellular_on_points(const Octave& octave, const PointBatch& points, float* out) {
    (octave.dimensions == 2 ? at_points<2> : at_points<3>)(octave, points, out);
}

}  // namespace karst::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karst {

HWY_EXPORT(cellular_on_points);

void cellular_points(const Octave& octave, const PointBatch& points, float* out) {
    HWY_DYNAMIC_DISPATCH(cellular_on_points)(octave, points, out);
}

}  // namespace karst
#endif
