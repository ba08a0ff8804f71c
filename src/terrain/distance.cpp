#include "terrain/distance.hpp"

#include <cmath>

namespace karst {
namespace {

/// The value one past `edge`, on the parabola through it and the two further in.
double extrapolate(const double* edge, std::ptrdiff_t inwards) {
    return 3 * (edge[0] - edge[inwards]) + edge[2 * inwards];
}

/// Twice the slope. Unlike a central difference, it does not vanish on a ridge.
double steepness(double before, double here, double after) {
    return std::abs(here - before) + std::abs(after - here);
}

void row_distances(const double* row, int z, Density* out) {
    constexpr int last = chunk_edge - 1;
    std::array<double, chunk_edge + 2> along;
    std::copy_n(row, chunk_edge, &along[1]);
    along.front() = extrapolate(row, 1);
    along.back() = extrapolate(row + last, -1);
    std::array<double, chunk_edge> beyond, slope_squared;
    if (z == 0 || z == last) {
        for (int x = 0; x < chunk_edge; ++x)
            beyond[x] = extrapolate(row + x, z == 0 ? chunk_edge : -chunk_edge);
    }
    const double *north = z == 0 ? beyond.data() : row - chunk_edge,
                 *south = z == last ? beyond.data() : row + chunk_edge;
    for (int x = 0; x < chunk_edge; ++x) {
        const double dx = steepness(along[x], row[x], along[x + 2]),
                     dz = steepness(north[x], row[x], south[x]);
        const double dy = steepness(row[x - chunk_area], row[x], row[x + chunk_area]);
        slope_squared[x] = (dx * dx + dy * dy + dz * dz) / 4;
    }
    for (int x = 0; x < chunk_edge; ++x) {
        const bool near = row[x] * row[x] < density_reach * density_reach * slope_squared[x];
        out[x] = near         ? make_density(row[x] > 0, row[x] / std::sqrt(slope_squared[x]))
                 : row[x] > 0 ? deep_inside
                              : far_outside;
    }
}

}  // namespace

Coverage DistanceSampler::sample(Evaluator& evaluator, NodeId root, ChunkPos pos,
                                 ChunkDensities& out) {
    const VoxelBox box = voxels_of(pos);
    // Slabs that no surface comes near need no samples.
    const auto saturate = [&](int first, int layers) {
        const Interval range =
            evaluator.bounds(root, VoxelBox{box.min.moved(0, first, 0),
                                            {box.max.x, box.min.y + first + layers - 1, box.max.z}}
                                       .grown(density_reach));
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

    values_.resize(std::size_t{chunk_edge + 2} * chunk_area);
    evaluator.sample(
        root, box.min.y + first - 1,
        std::span(values_).first(static_cast<std::size_t>(end - first + 2) * chunk_area));
    for (int row = 0; row < (end - first) * chunk_edge; ++row) {
        row_distances(&values_[chunk_area + row * chunk_edge], row % chunk_edge,
                      &out[first * chunk_area + row * chunk_edge]);
    }
    return Coverage::some;
}

}  // namespace karst
