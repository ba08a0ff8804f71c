// One octave of noise: what the kernels share with the code that sums them.
#pragma once
#include <array>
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

/// Kernels take points in batches of this many, which every vector width divides.
inline constexpr int point_batch = 64;

struct PointBatch {
    const double *x, *y, *z;
};

void perlin_points(const Octave& octave, const PointBatch& points, float* out);
void simplex_points(const Octave& octave, const PointBatch& points, float* out);
void cellular_points(const Octave& octave, const PointBatch& points, float* out);

void perlin_grid(const Octave& octave, const NoiseGrid& grid, float* out);
/// Returns false, having done nothing, where the features are too small to share any work.
[[nodiscard]] bool simplex_grid(const Octave& octave, const NoiseGrid& grid, float* out);

}  // namespace karst
