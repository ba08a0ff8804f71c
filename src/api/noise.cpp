#include "noise/noise.hpp"

#include <glm/common.hpp>
#include <vector>

#include "api/boundary.hpp"
#include "field/ops.hpp"
#include "voxel/random.hpp"

using namespace karst;

namespace {

constexpr int edge = noise_grid_edge;

Noise noise_from(const karst_noise* given_noise) {
    const karst_noise& from = *given(given_noise, "noise");
    within(from.kind, KARST_PERLIN, KARST_CELLULAR, "kind");
    within(from.dimensions, 2, 3, "dimensions");
    within(from.octaves, 1, Noise::max_octaves, "octaves");
    Noise noise{.kind = static_cast<NoiseKind>(from.kind),
                .dimensions = from.dimensions,
                .seed = derive_seed(static_cast<std::uint64_t>(from.seed), 0),
                .octaves = from.octaves,
                .ridged = from.ridged != 0};
    if (from.octaves > 1) {
        noise.lacunarity = within(from.lacunarity, 1, 8, "lacunarity");
        noise.gain = within(from.gain, 0, 4, "gain");
    }
    return noise;
}

}  // namespace

karst_status karst_noise_grid(const karst_noise* noise, const double origin[3],
                              const double step[3], const std::int32_t size[3], float* values,
                              karst_error* error) {
    return guarded(error, [&] {
        const Noise wanted = noise_from(noise);
        const Vec3 start = triple_from(origin, largest_value / 2, "origin"),
                   stride = triple_from(step, 1e80, "step");
        const glm::ivec3 count = size_from(size, 1);
        given(values, "values");
        const int tall = wanted.dimensions == 3 ? edge : 1;
        const bool fits = count.x == edge && count.z == edge;
        std::vector<float> block(
            fits ? 0 : static_cast<std::size_t>(noise_grid_area) * std::min(tall, count.y));
        VoxelBox{{}, {(count.x - 1) / edge, (count.y - 1) / tall, (count.z - 1) / edge}}.for_each(
            [&](VoxelPos which) {
                const glm::ivec3 first(which.x * edge, which.y * tall, which.z * edge),
                    part = glm::min(count - first, glm::ivec3(edge, tall, edge));
                std::array<std::array<double, edge>, 3> along{};
                for (int axis = 0; axis < 3; ++axis) {
                    for (int i = 0; i < edge; ++i)
                        along[axis][i] = start[axis] + (first[axis] + i) * stride[axis];
                }
                const auto row = [&](int y, int z) {
                    return values +
                           (static_cast<std::size_t>(first.y + y) * count.z + first.z + z) *
                               count.x +
                           first.x;
                };
                sample_grid(wanted, {along[0], std::span(along[1]).first(part.y), along[2]},
                            {fits ? row(0, 0) : block.data(),
                             static_cast<std::size_t>(noise_grid_area) * part.y});
                for (int y = 0; y < part.y && !fits; ++y) {
                    for (int z = 0; z < part.z; ++z)
                        std::copy_n(&block[y * noise_grid_area + z * edge], part.x, row(y, z));
                }
            });
    });
}

karst_status karst_noise_points(const karst_noise* noise, const double* points, std::size_t count,
                                float* values, karst_error* error) {
    return guarded(error, [&] {
        const Noise wanted = noise_from(noise);
        constexpr std::size_t batch = 256;
        std::array<std::array<double, batch>, 3> along{};
        for (std::size_t first = 0; first < count; first += batch) {
            const std::size_t part = std::min(count - first, batch);
            for (std::size_t i = 0; i < 3 * part; ++i)
                along[i % 3][i / 3] = within(given(points, "points")[3 * first + i], -largest_value,
                                             largest_value, "points");
            sample_points(wanted, std::span(along[0]).first(part), std::span(along[1]).first(part),
                          std::span(along[2]).first(part), {given(values, "values") + first, part});
        }
    });
}
