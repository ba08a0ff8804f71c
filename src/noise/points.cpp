// Makes scattered points ready for the kernels. A fused multiply-add is safe here, as the bound
// only chooses between two paths that give the same bits.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "noise/points.cpp"
#include <hwy/foreach_target.h>

#include "noise/lattice_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace karst::HWY_NAMESPACE {
namespace {

HWY_INLINE Doubles length_squared(Doubles x, Doubles y, Doubles z) {
    return hn::MulAdd(x, x, hn::MulAdd(y, y, z * z));
}
HWY_INLINE double root_of(Doubles sums) { return std::sqrt(hn::GetLane(hn::SumOfLanes(dd, sums))); }

}  // namespace

double bound_points(const PointBatch& points) {
    Doubles sums = hn::Zero(dd);
    for (int i = 0; i < points.count; i += double_lanes)
        sums = sums + length_squared(hn::LoadU(dd, points.x + i), hn::LoadU(dd, points.y + i),
                                     hn::LoadU(dd, points.z + i));
    return root_of(sums);
}

double split_points(const double* triples, int count, double* xs, double* ys, double* zs) {
    const auto split = [&](int i) HWY_ATTR {
        Doubles x, y, z;
        hn::LoadInterleaved3(dd, triples + 3 * i, x, y, z);
        hn::StoreU(x, dd, xs + i);
        hn::StoreU(y, dd, ys + i);
        hn::StoreU(z, dd, zs + i);
        return length_squared(x, y, z);
    };
    Doubles sums = hn::Zero(dd);
    for (int i = 0; i < count; i += 2 * double_lanes)
        sums = sums + (split(i) + split(i + double_lanes));
    return root_of(sums);
}

}  // namespace karst::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karst {

HWY_EXPORT(bound_points);
HWY_EXPORT(split_points);

double reach_of(const PointBatch& points) { return HWY_DYNAMIC_DISPATCH(bound_points)(points); }

double split_triples(const double* triples, int count, double* x, double* y, double* z) {
    return HWY_DYNAMIC_DISPATCH(split_points)(triples, count, x, y, z);
}

}  // namespace karst
#endif
