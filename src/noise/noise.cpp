// Sums octaves, and picks the kernel for each.
#include "noise/noise.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "core/error.hpp"
#include "noise/octave.hpp"
#include "voxel/random.hpp"

namespace karst {
namespace {

/// Of one octave, over all space.
float mean_of(const Noise& noise) {
    static const auto means = [] {
        std::array<std::array<double, noise_grid_area>, 3> at{};
        Random random(1);
        for (auto& axis : at) std::ranges::generate(axis, [&] { return random.real(0, 1e4); });
        std::array<float, 12> table{};
        for (int i = 0; i < std::ssize(table); ++i) {
            std::array<float, noise_grid_area> values{};
            sample_points({.kind = static_cast<NoiseKind>(i / 4),
                           .dimensions = 2 + i / 2 % 2,
                           .ridged = i % 2 == 1},
                          at[0], at[1], at[2], values);
            table[i] = std::accumulate(values.begin(), values.end(), 0.F) / noise_grid_area;
        }
        return table;
    }();
    if (noise.kind != NoiseKind::cellular && !noise.ridged) return 0;
    return means[static_cast<int>(noise.kind) * 4 + (noise.dimensions - 2) * 2 +
                 (noise.ridged ? 1 : 0)];
}

/// A noise's octaves, with weights that sum to 1.
class Fractal {
public:
    explicit Fractal(const Noise& noise) : noise_(noise) {
        KARST_ASSERT(noise.octaves >= 1 && noise.octaves <= Noise::max_octaves);
        Random random(derive_seed(noise.seed, static_cast<std::uint64_t>(noise.kind)));
        double frequency = 1, weight = 1;
        const auto axis = [&] {
            const std::uint64_t key = random.next();
            return LatticeAxis{frequency, random.real(), static_cast<std::uint32_t>(key),
                               static_cast<std::uint32_t>(key >> 32)};
        };
        for (int i = 0; i < noise.octaves; ++i) {
            octaves_[i] = {noise.dimensions, axis(), axis(), axis()};
            weights_[i] = weight;
            total_weight_ += weight;
            frequency *= noise.lacunarity;
            weight *= noise.gain;
        }
    }

    [[nodiscard]] bool is_plain() const { return noise_.octaves == 1 && !noise_.ridged; }

    /// `sample(octave, to)` writes as many values as `out` holds; `spare` has room for them.
    template <class Sample>
    void sum(std::span<float> out, float* spare, Sample sample) const {
        if (is_plain()) return sample(octaves_[0], out.data());
        const int kept = noise_.octaves - noise_.skipped;
        const double rest =
            std::accumulate(weights_.begin() + kept, weights_.begin() + noise_.octaves, 0.0);
        std::ranges::fill(
            out, rest > 0 ? mean_of(noise_) * static_cast<float>(rest / total_weight_) : 0.F);
        for (int octave = 0; octave < kept; ++octave) {
            sample(octaves_[octave], spare);
            const auto weight = static_cast<float>(weights_[octave] / total_weight_);
            if (noise_.ridged) {
                for (std::size_t i = 0; i < out.size(); ++i)
                    out[i] += weight * (1 - 2 * std::abs(spare[i]));
            } else {
                for (std::size_t i = 0; i < out.size(); ++i) out[i] += weight * spare[i];
            }
        }
        // Rounding could leave the sum a hair outside the range that bounds rely on.
        for (float& value : out) value = std::min(std::max(value, -1.F), 1.F);
    }

private:
    const Noise& noise_;
    std::array<Octave, Noise::max_octaves> octaves_;
    std::array<double, Noise::max_octaves> weights_;
    double total_weight_ = 0;
};

void octave_on_points(NoiseKind kind, const Octave& octave, const PointBatch& points, float* out) {
    switch (kind) {
        case NoiseKind::perlin: return perlin_points(octave, points, out);
        case NoiseKind::simplex: return simplex_points(octave, points, out);
        case NoiseKind::cellular: return cellular_points(octave, points, out);
    }
}

void octave_on_grid(NoiseKind kind, const Octave& octave, const NoiseGrid& grid, float* out) {
    if (kind == NoiseKind::perlin) return perlin_grid(octave, grid, out);
    if ((kind == NoiseKind::simplex ? simplex_grid : cellular_grid)(octave, grid, out)) return;

    std::array<double, max_point_batch> x{}, y{}, z{};
    PointBatch points{x.data(), y.data(), z.data(), max_point_batch};
    for (std::size_t i = 0; i < x.size(); ++i) x[i] = grid.x[i % noise_grid_edge];
    for (const double layer : grid.y) {
        y.fill(layer);
        for (std::size_t first = 0; first < noise_grid_area; first += x.size(), out += x.size()) {
            for (std::size_t i = 0; i < x.size(); i += noise_grid_edge)
                std::fill_n(&z[i], noise_grid_edge, grid.z[(first + i) / noise_grid_edge]);
            points.reach = reach_of(points);
            octave_on_points(kind, octave, points, out);
        }
    }
}

/// Fills `out` in batches. `batch_at(first, count)` gives those points, and as many more of any
/// kind as fill the last batch; or nothing, to stop.
template <class BatchAt>
bool sample_batches(const Noise& noise, std::span<float> out, BatchAt batch_at) {
    const Fractal fractal(noise);
    alignas(64) std::array<float, max_point_batch> spare, last;
    for (std::size_t first = 0; first < out.size();) {
        const std::size_t left = out.size() - first,
                          count = left < point_batch
                                      ? left
                                      : std::min<std::size_t>(left / point_batch * point_batch,
                                                              max_point_batch);
        const std::optional<PointBatch> points = batch_at(first, static_cast<int>(count));
        if (!points) return false;
        fractal.sum({count < point_batch ? last.data() : &out[first],
                     static_cast<std::size_t>(points->count)},
                    spare.data(), [&](const Octave& octave, float* values) {
                        octave_on_points(noise.kind, octave, *points, values);
                    });
        if (count < point_batch) std::copy_n(last.begin(), count, &out[first]);
        first += count;
    }
    return true;
}

}  // namespace

void sample_grid(const Noise& noise, const NoiseGrid& grid, std::span<float> out) {
    KARST_ASSERT(grid.y.size() <= (noise.dimensions == 2 ? 1 : noise_grid_edge));
    KARST_ASSERT(out.size() == grid.y.size() * noise_grid_area);
    const Fractal fractal(noise);
    constexpr std::size_t spare_layers = 8;
    alignas(64) std::array<float, spare_layers * noise_grid_area> spare;
    const std::size_t step = fractal.is_plain() ? grid.y.size() : spare_layers;
    for (std::size_t first = 0; first < grid.y.size(); first += step) {
        const NoiseGrid slab{grid.x, grid.y.subspan(first, std::min(step, grid.y.size() - first)),
                             grid.z};
        fractal.sum(
            out.subspan(first * noise_grid_area, slab.y.size() * noise_grid_area), spare.data(),
            [&](const Octave& octave, float* to) { octave_on_grid(noise.kind, octave, slab, to); });
    }
}

void sample_points(const Noise& noise, std::span<const double> x, std::span<const double> y,
                   std::span<const double> z, std::span<float> out) {
    KARST_ASSERT(x.size() == out.size() && y.size() == out.size() && z.size() == out.size());
    std::array<std::array<double, point_batch>, 3> last;
    sample_batches(noise, out, [&](std::size_t first, int count) {
        PointBatch points{&x[first], &y[first], &z[first], count};
        if (count < point_batch) {
            last = {};
            std::copy_n(points.x, count, last[0].begin());
            std::copy_n(points.y, count, last[1].begin());
            std::copy_n(points.z, count, last[2].begin());
            points = {last[0].data(), last[1].data(), last[2].data()};
        }
        points.reach = reach_of(points);
        return std::optional(points);
    });
}

bool sample_triples(const Noise& noise, std::span<const double> triples, double limit,
                    std::span<float> out) {
    KARST_ASSERT(triples.size() == 3 * out.size());
    alignas(64) std::array<double, max_point_batch> x, y, z;
    std::array<double, std::size_t{3} * point_batch> last;
    return sample_batches(
        noise, out, [&](std::size_t first, int count) -> std::optional<PointBatch> {
            std::span<const double> part = triples.subspan(3 * first, std::size_t{3} * count);
            if (count < point_batch) {
                std::fill(std::ranges::copy(part, last.begin()).out, last.end(), 0);
                part = last;
            }
            PointBatch points{x.data(), y.data(), z.data(), std::max(count, point_batch)};
            points.reach = split_triples(part.data(), points.count, x.data(), y.data(), z.data());
            if (points.reach <= limit ||
                std::ranges::all_of(part, [&](double v) { return std::abs(v) <= limit; }))
                return points;
            return std::nullopt;
        });
}

}  // namespace karst
