#include "terrain/sdf_sampler.hpp"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "terrain/sdf_sampler.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace karst::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<double, 8> d;
constexpr int lanes = static_cast<int>(hn::MaxLanes(d));

/// The value one past `edge`, on the parabola through it and the two further in.
HWY_INLINE double extrapolate(const double* edge, std::ptrdiff_t inwards) {
    return 3 * (edge[0] - edge[inwards]) + edge[2 * inwards];
}

HWY_INLINE void row_distances(const double* row, int z, Density* out) {
    constexpr int last = chunk_edge - 1;
    std::array<double, chunk_edge + 2> along;
    std::copy_n(row, chunk_edge, &along[1]);
    along.front() = extrapolate(row, 1);
    along.back() = extrapolate(row + last, -1);
    std::array<double, chunk_edge> beyond;
    for (int x = 0; x < chunk_edge && (z == 0 || z == last); ++x)
        beyond[x] = extrapolate(row + x, z == 0 ? chunk_edge : -chunk_edge);
    const double *north = z == 0 ? beyond.data() : row - chunk_edge,
                 *south = z == last ? beyond.data() : row + chunk_edge;

    std::array<std::int32_t, chunk_edge> densities;
    for (int x = 0; x < chunk_edge; x += lanes) {
        const auto here = hn::LoadU(d, row + x);
        // Twice the slope, squared. Unlike a central difference, it does not vanish on a ridge.
        const auto steepness = [&](const double* before, const double* after) HWY_ATTR {
            const auto sum =
                hn::Abs(here - hn::LoadU(d, before + x)) + hn::Abs(hn::LoadU(d, after + x) - here);
            return sum * sum;
        };
        const auto slope_squared =
            (steepness(along.data(), &along[2]) + steepness(row - chunk_area, row + chunk_area) +
             steepness(north, south)) *
            hn::Set(d, 0.25);
        const auto near =
            hn::Lt(here * here, hn::Set(d, density_reach * density_reach) * slope_squared);
        // As make_density.
        auto steps = hn::Set(d, deep_inside - 1);
        if (!hn::AllFalse(d, near)) {
            const auto exact = hn::Abs(here / hn::Sqrt(slope_squared)) * hn::Set(d, density_steps) +
                               hn::Set(d, 1e-6);
            steps = hn::IfThenElse(near, hn::Floor(hn::Min(exact, steps)), steps);
        }
        const hn::Rebind<std::int32_t, decltype(d)> whole;
        hn::StoreU(hn::DemoteTo(whole, hn::IfThenElse(hn::Gt(here, hn::Zero(d)),
                                                      steps + hn::Set(d, 1), hn::Neg(steps))),
                   whole, &densities[x]);
    }
    for (int x = 0; x < chunk_edge; ++x) out[x] = static_cast<Density>(densities[x]);
}

}  // namespace

/// `values` has a layer more at each end.
void layer_distances(const double* values, int layers, Density* out) {
    for (int row = 0; row < layers * chunk_edge; ++row)
        row_distances(values + chunk_area + row * chunk_edge, row % chunk_edge,
                      out + row * chunk_edge);
}

}  // namespace karst::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karst {

HWY_EXPORT(layer_distances);

Coverage SdfSampler::sample(Evaluator& evaluator, NodeId root, VoxelPos lowest, Trust trust,
                            ChunkDensities& out) {
    // Slabs that no surface comes near need no samples.
    const auto saturate = [&](int first, int layers) {
        const VoxelBox box =
            VoxelBox{lowest.moved(0, first, 0),
                     lowest.moved(chunk_edge - 1, first + layers - 1, chunk_edge - 1)}
                .grown(density_reach);
        const Interval range = trust == Trust::tile
                                   ? evaluator.tile_bounds(root, box.min.y, box.max.y)
                                   : evaluator.bounds(root, box);
        if (range.low <= 0 && range.high > 0) return Coverage::some;
        std::fill_n(&out[first * chunk_area], layers * chunk_area,
                    range.low > 0 ? deep_inside : far_outside);
        return range.low > 0 ? Coverage::all : Coverage::none;
    };
    if (const Coverage whole = saturate(0, chunk_edge); whole != Coverage::some) return whole;
    constexpr int slab = 4;
    int first = 0, end = chunk_edge;
    while (first < end && saturate(first, slab) != Coverage::some) first += slab;
    while (first < end && saturate(end - slab, slab) != Coverage::some) end -= slab;
    if (first == end) return Coverage::some;

    values_.resize(std::size_t{chunk_edge + 2} * chunk_area);
    evaluator.sample(
        root, lowest.y + first - 1,
        std::span(values_).first(static_cast<std::size_t>(end - first + 2) * chunk_area));
    HWY_DYNAMIC_DISPATCH(layer_distances)(values_.data(), end - first, &out[first * chunk_area]);
    return Coverage::some;
}

}  // namespace karst
#endif
