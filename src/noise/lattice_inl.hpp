// Vector helpers for the noise kernels. Highway includes this once for each instruction set.
#if defined(KARST_NOISE_LATTICE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KARST_NOISE_LATTICE_INL
#undef KARST_NOISE_LATTICE_INL
#else
#define KARST_NOISE_LATTICE_INL
#endif

#include <hwy/highway.h>

#include <algorithm>

#include "noise/octave.hpp"

HWY_BEFORE_NAMESPACE();
namespace karst::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, 16> df;
constexpr hn::RebindToUnsigned<decltype(df)> du;
constexpr hn::RebindToSigned<decltype(df)> di;
constexpr hn::CappedTag<double, 8> dd;
using Floats = hn::Vec<decltype(df)>;
using Words = hn::Vec<decltype(du)>;
using Doubles = hn::Vec<decltype(dd)>;
constexpr int lanes = static_cast<int>(hn::MaxLanes(df));
constexpr int double_lanes = static_cast<int>(hn::MaxLanes(dd));

HWY_INLINE Floats splat(float value) { return hn::Set(df, value); }
HWY_INLINE Words word(std::uint32_t value) { return hn::Set(du, value); }
HWY_INLINE Floats load(const float* from) { return hn::LoadU(df, from); }
HWY_INLINE Words load(const std::uint32_t* from) { return hn::LoadU(du, from); }
HWY_INLINE void store(Floats value, float* to) { hn::StoreU(value, df, to); }
HWY_INLINE Floats signed_value(Words bits) { return hn::ConvertTo(df, hn::BitCast(di, bits)); }

/// Coordinates in lattice units. Past the clamp, doubles cannot skew a simplex lattice finely.
/// `Near` is as PointBatch::is_near, here and below.
template <bool Near = false>
HWY_INLINE Doubles place(const LatticeAxis& axis, const double* from) {
    const Doubles p = hn::LoadU(dd, from) * hn::Set(dd, axis.frequency) + hn::Set(dd, axis.offset);
    return Near ? p : hn::Min(hn::Max(p, hn::Set(dd, -0x1p36)), hn::Set(dd, 0x1p36));
}

/// Stores whole numbers modulo 2^32.
template <bool Near = false>
HWY_INLINE void store_wrapped(Doubles whole, std::uint32_t* to) {
    const hn::RebindToUnsigned<decltype(dd)> wide;
    const hn::Rebind<std::uint32_t, decltype(dd)> narrow;
    if (!Near) whole = whole - hn::Floor(whole * hn::Set(dd, 0x1p-32)) * hn::Set(dd, 0x1p32);
    // This sum has a whole number under 2^51 in its lowest bits.
    hn::StoreU(hn::TruncateTo(narrow, hn::BitCast(wide, whole + hn::Set(dd, 0x1.8p52))), narrow,
               to);
}

/// Coordinates as a cell and a place in it, so that floats lose nothing far from the origin.
template <int Room>
struct Cells {
    alignas(64) std::uint32_t cell[Room];
    alignas(64) float fraction[Room];

    Cells(const LatticeAxis& axis, const double* coordinates, int count = Room,
          bool is_near = false) {
        is_near ? fill<true>(axis, coordinates, count) : fill<false>(axis, coordinates, count);
    }

private:
    template <bool Near>
    HWY_INLINE void fill(const LatticeAxis axis, const double* coordinates, int count) {
        const hn::Rebind<float, decltype(dd)> narrow;
        for (int i = 0; i < count; i += double_lanes) {
            const Doubles p = place<Near>(axis, coordinates + i);
            const Doubles whole = hn::Floor(p);
            store_wrapped<Near>(whole, cell + i);
            hn::StoreU(hn::DemoteTo(narrow, p - whole), narrow, fraction + i);
        }
    }
};

/// Those of a batch. In two dimensions, y has none.
struct BatchCells {
    Cells<max_point_batch> x, y, z;

    BatchCells(const Octave& octave, const PointBatch& points)
        : x(octave.x, points.x, points.count, points.is_near(octave)),
          y(octave.y, points.y, octave.dimensions == 3 ? points.count : 0, points.is_near(octave)),
          z(octave.z, points.z, points.count, points.is_near(octave)) {}
};

/// A grid's layers, with the last repeated so that whole vectors can be read.
inline std::array<double, noise_grid_edge> padded_layers(const NoiseGrid& grid) {
    std::array<double, noise_grid_edge> layers{};
    layers.fill(grid.y.back());
    std::copy(grid.y.begin(), grid.y.end(), layers.begin());
    return layers;
}

/// Each axis is scrambled before the three are added. A sum of mere multiples would repeat every
/// few thousand cells along some diagonal.
HWY_INLINE Words hash_axis(const LatticeAxis& axis, Words cell, std::uint32_t cells_on = 0) {
    Words h = cell * word(0x9e3779b1U) + word(axis.add + cells_on * 0x9e3779b1U);
    h = hn::Xor(hn::Xor(h, hn::ShiftRight<15>(h)), word(axis.flip)) * word(0x85ebca77U);
    return hn::Xor(h, hn::ShiftRight<16>(h)) * word(0x27d4eb2fU);
}

/// The hashes of a batch's cells on one axis, and of the next ones up. Finding them in a loop of
/// their own keeps each loop short enough for a CPU to overlap its rounds.
struct BatchHashes {
    alignas(64) std::uint32_t low[max_point_batch], high[max_point_batch];

    BatchHashes(const LatticeAxis axis, const std::uint32_t* cells, int count) {
        for (int i = 0; i < count; i += lanes) {
            const Words cell = load(cells + i);
            hn::Store(hash_axis(axis, cell), du, low + i);
            hn::Store(hash_axis(axis, cell, 1), du, high + i);
        }
    }
};

/// A random vector of a lattice point, each part from -2^31 to 2^31. It is even over a cube, so
/// its covariance favours no direction.
struct Gradient {
    Floats x, y, z;
};

HWY_INLINE Words mixed(Words sum_of_axes) {
    return hn::Xor(sum_of_axes, hn::ShiftRight<16>(sum_of_axes)) * word(0xc2b2ae3dU);
}
HWY_INLINE Gradient gradient_of_mixed(Words h) {
    return {signed_value(h), signed_value(hn::ShiftLeft<20>(h)),
            signed_value(hn::ShiftLeft<10>(h))};
}
HWY_INLINE Gradient gradient(Words sum_of_axes) { return gradient_of_mixed(mixed(sum_of_axes)); }

/// Scales to the range -1 to 1. Very few samples need the clamp, but bounds rely on it.
HWY_INLINE Floats to_unit_range(Floats value, float scale) {
    return hn::Min(hn::Max(value * splat(scale), splat(-1)), splat(1));
}

}  // namespace karst::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
