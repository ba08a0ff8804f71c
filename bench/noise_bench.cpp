#include "benchmarks.hpp"
#include "core/simd.hpp"
#include "measure.hpp"
#include "noise/noise.hpp"

namespace karst {
namespace {

constexpr std::size_t grid_volume = std::size_t{noise_grid_area} * noise_grid_edge;

void report(const char* name, std::size_t points, const std::function<void()>& work) {
    const Timing timing = measure(work);
    const double millions = static_cast<double>(points) / 1e6;
    print({{"name", name},
           {"cu", tidy(timing.cu / millions)},
           {"million_points_a_second", tidy(millions / timing.seconds)},
           {"simd", active_simd()}});
}

/// Chunks at scattered places, so that they meet the lattice in every way.
void on_grids(const char* name, NoiseKind kind, int dimensions, double feature_size) {
    const std::size_t layers = dimensions == 3 ? noise_grid_edge : 1,
                      grids = 32 * grid_volume / (layers * noise_grid_area);
    std::vector<float> out(layers * noise_grid_area);
    const Noise noise{.kind = kind, .dimensions = dimensions, .seed = 1};
    report(name, grids * out.size(), [&] {
        for (std::size_t grid = 0; grid < grids; ++grid) {
            std::array<std::array<double, noise_grid_edge>, 3> along{};
            for (std::size_t axis = 0; axis < 3; ++axis) {
                const auto first = static_cast<double>(grid * (2 * axis + 1) * noise_grid_edge);
                for (int i = 0; i < noise_grid_edge; ++i)
                    along[axis][i] = (first + i + 0.5) * (1 / feature_size);
            }
            sample_grid(noise, {along[0], std::span(along[1]).first(layers), along[2]}, out);
        }
    });
}

void on_points(const char* name, NoiseKind kind) {
    std::vector<double> along(grid_volume + 2);
    for (std::size_t i = 0; i < along.size(); ++i)
        along[i] = static_cast<double>(i * i % 9973) / 50;
    std::vector<float> out(grid_volume);
    const auto from = [&](std::size_t first) {
        return std::span(along).subspan(first, out.size());
    };
    report(name, out.size(),
           [&] { sample_points({.kind = kind, .seed = 1}, from(0), from(1), from(2), out); });
}

}  // namespace

void bench_noise() {
    on_grids("perlin3", NoiseKind::perlin, 3, 50);
    on_grids("perlin3_size8", NoiseKind::perlin, 3, 8);
    on_grids("simplex3", NoiseKind::simplex, 3, 50);
    on_grids("simplex2", NoiseKind::simplex, 2, 50);
    on_grids("cellular3", NoiseKind::cellular, 3, 50);
    on_points("perlin3_points", NoiseKind::perlin);
    on_points("simplex3_points", NoiseKind::simplex);
}

}  // namespace karst
