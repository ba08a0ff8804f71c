#include <karst/karst.hpp>

#include "benchmarks.hpp"
#include "core/simd.hpp"
#include "measure.hpp"
#include "voxel/random.hpp"

namespace karst {
namespace {

constexpr std::size_t grid_volume = 32768;

void report(const char* name, std::size_t points, const std::function<void()>& work) {
    const Timing timing = measure(work);
    const double millions = static_cast<double>(points) / 1e6;
    print({{"name", name},
           {"cu", tidy(timing.cu / millions)},
           {"million_points_a_second", tidy(millions / timing.seconds)},
           {"simd", active_simd()}});
}

/// Grids at scattered places, so that they meet the lattice in every way.
void on_grids(const char* name, std::int32_t kind, int dimensions, double feature_size) {
    constexpr int grids = 32;
    const double step = 1 / feature_size;
    std::vector<float> out(grid_volume);
    report(name, grids * out.size(), [&] {
        for (int grid = 0; grid < grids; ++grid)
            noise_grid({1, kind, dimensions, 1},
                       {grid * 256 * step, grid * 96 * step, grid * 160 * step}, {step, step, step},
                       dimensions == 3 ? Cell{32, 32, 32} : Cell{256, 1, 128}, out);
    });
}

void on_points(const char* name, std::int32_t kind) {
    Random random(1);
    std::vector<double> points(3 * grid_volume);
    std::ranges::generate(points, [&] { return random.real(-1000, 1000); });
    std::vector<float> out(grid_volume);
    const karst_noise noise{1, kind, 3, 1};
    report(name, out.size(),
           [&] { call(karst_noise_points, &noise, points.data(), out.size(), out.data()); });
}

}  // namespace

void bench_noise() {
    on_grids("perlin3", KARST_PERLIN, 3, 50);
    on_grids("perlin3_size8", KARST_PERLIN, 3, 8);
    on_grids("simplex3", KARST_SIMPLEX, 3, 50);
    on_grids("simplex3_size8", KARST_SIMPLEX, 3, 8);
    on_grids("simplex2", KARST_SIMPLEX, 2, 50);
    on_grids("simplex2_size8", KARST_SIMPLEX, 2, 8);
    on_grids("cellular3", KARST_CELLULAR, 3, 50);
    on_grids("cellular3_size8", KARST_CELLULAR, 3, 8);
    on_points("perlin3_points", KARST_PERLIN);
    on_points("simplex3_points", KARST_SIMPLEX);
    on_points("cellular3_points", KARST_CELLULAR);
}

}  // namespace karst
