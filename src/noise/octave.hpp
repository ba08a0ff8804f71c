// One octave of noise: what the kernels share with the code that sums them.
#pragma once
#include <array>
#include <cmath>
#include <cstdint>

#include "noise/noise.hpp"

namespace karst {

/// How one axis of an octave's lattice is placed and hashed.
struct LatticeAxis {
    double frequency;
    double offset;  ///< Keeps the lattices of different seeds and octaves from lining up.
    std::uint32_t add, flip;
};

struct Octave {
    int dimensions;
    LatticeAxis x, y, z;
};

/// Kernels take points in batches of a multiple of this, which every vector width divides.
inline constexpr int point_batch = 64, max_point_batch = 256;

struct PointBatch {
    const double *x, *y, *z;
    int count = point_batch;
    double reach = HUGE_VAL;  ///< No coordinate is further from 0.

    /// Whether the octave's cells can be found with no clamping or wrapping, which is faster.
    [[nodiscard]] bool is_near(const Octave& octave) const {
        return reach * octave.x.frequency < 0x1p27;
    }
};

/// A bound for `PointBatch::reach`. It is not finite if some coordinate is not.
[[nodiscard]] double reach_of(const PointBatch& points);
/// Spreads triples of x, y and z over an array for each axis, and returns the same bound.
double split_triples(const double* triples, int count, double* x, double* y, double* z);

void perlin_points(const Octave& octave, const PointBatch& points, float* out);
void simplex_points(const Octave& octave, const PointBatch& points, float* out);
void cellular_points(const Octave& octave, const PointBatch& points, float* out);

void perlin_grid(const Octave& octave, const NoiseGrid& grid, float* out);
/// These return false, having done nothing, where the features are too small to share any work.
[[nodiscard]] bool simplex_grid(const Octave& octave, const NoiseGrid& grid, float* out);
[[nodiscard]] bool cellular_grid(const Octave& octave, const NoiseGrid& grid, float* out);
/// For `simplex_grid` in two dimensions. It also returns false where the features are large.
[[nodiscard]] bool simplex_fine_plane(const Octave& octave, const NoiseGrid& grid, float* out);

}  // namespace karst
