// The simplex lattice, and the ripple at each of its vertices. Highway includes this once for each
// instruction set.
#if defined(KARST_NOISE_SIMPLEX_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KARST_NOISE_SIMPLEX_INL
#undef KARST_NOISE_SIMPLEX_INL
#else
#define KARST_NOISE_SIMPLEX_INL
#endif

#include "noise/splat_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace karst::HWY_NAMESPACE {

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

template <int Dimensions, bool Near = false>
HWY_INLINE void store_fixed(Doubles p, std::uint32_t* to) {
    store_wrapped<Near>(hn::Floor(p * hn::Set(dd, Lattice<Dimensions>::unit)), to);
}

HWY_INLINE Floats offset(Words fixed, Words vertex) {
    return signed_value(fixed - vertex) * splat(0x1p-20F);
}

HWY_INLINE Floats ripple(Floats reach_left, Floats slope) {
    // The same as for floats, and more of a CPU's ports can do it.
    const Floats t = hn::BitCast(df, hn::Max(hn::BitCast(di, reach_left), hn::Zero(di)));
    const Floats square = t * t;
    return square * square * slope;
}

}  // namespace karst::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
