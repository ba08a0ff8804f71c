// Seeded noise. Every function here is pure, allocation-free and safe on any thread, and gives
// the same bits on every instruction set.
#pragma once
#include <cstdint>
#include <span>

namespace karst {

enum class NoiseKind : std::uint8_t {
    perlin,    ///< Gradients on a square lattice; -1 to 1.
    simplex,   ///< Gradients on a triangular lattice; -1 to 1.
    cellular,  ///< Distance to the nearest of one random point a cell; 0 to 1.
};

/// Features are about one unit across. Coordinates keep their full detail up to 2^36, and nothing
/// repeats within 2^31.
struct Noise {
    static constexpr int max_octaves = 16;

    NoiseKind kind = NoiseKind::perlin;
    int dimensions = 3;  ///< 2 ignores y.
    std::uint64_t seed = 0;
    int octaves = 1;        ///< Summed, and scaled back into the range of one.
    double lacunarity = 2;  ///< Each octave's frequency over the last one's.
    double gain = 0.5;      ///< Each octave's weight over the last one's.
    bool ridged = false;    ///< Folds each octave's v into 1 - 2|v|; -1 to 1.

    int skipped = 0;  ///< Of the finest octaves, fewer than all. Their mean stands in for them.

    /// No sample is below this or above 1.
    [[nodiscard]] float lowest() const { return kind == NoiseKind::cellular && !ridged ? 0 : -1; }
    friend bool operator==(const Noise&, const Noise&) = default;
};

inline constexpr int noise_grid_edge = 32;
inline constexpr int noise_grid_area = noise_grid_edge * noise_grid_edge;

/// Every combination of these coordinates, which need not be evenly spaced or in order.
struct NoiseGrid {
    std::span<const double, noise_grid_edge> x;
    std::span<const double> y;  ///< 1 to 32 layers; one in two dimensions.
    std::span<const double, noise_grid_edge> z;
};

/// Fills `out` with x fastest, then z, then y. Equal to `sample_points`, and much faster.
void sample_grid(const Noise& noise, const NoiseGrid& grid, std::span<float> out);

/// The spans have one size.
void sample_points(const Noise& noise, std::span<const double> x, std::span<const double> y,
                   std::span<const double> z, std::span<float> out);

/// The same for triples of x, y and z. It stops, and returns false, at a coordinate that is not
/// within `limit` of 0.
[[nodiscard]] bool sample_triples(const Noise& noise, std::span<const double> triples, double limit,
                                  std::span<float> out);

}  // namespace karst
