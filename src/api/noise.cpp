#include "noise/noise.hpp"

#include <cstring>
#include <glm/common.hpp>

#include "api/boundary.hpp"
#include "core/plain_vector.hpp"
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

/// Cuts a grid into the kernels' tiles. `coordinate(axis, index)` tells where its samples lie.
template <class Coordinate>
void fill_grid(const Noise& noise, glm::ivec3 size, float* values, Coordinate coordinate) {
    const int tall = noise.dimensions == 3 ? edge : 1;
    const bool fits = size.x == edge && size.z == edge;
    PlainVector<float> spare;
    float* tile =
        spare.room(fits ? 0 : static_cast<std::size_t>(noise_grid_area) * std::min(tall, size.y));
    VoxelBox{{}, {(size.x - 1) / edge, (size.y - 1) / tall, (size.z - 1) / edge}}.for_each(
        [&](VoxelPos which) {
            const glm::ivec3 first(which.x * edge, which.y * tall, which.z * edge),
                part = glm::min(size - first, glm::ivec3(edge, tall, edge));
            std::array<std::array<double, edge>, 3> along;
            for (int axis = 0; axis < 3; ++axis) {
                for (int i = 0; i < part[axis]; ++i)
                    along[axis][i] = coordinate(axis, first[axis] + i);
                std::fill(along[axis].begin() + part[axis], along[axis].end(),
                          along[axis][part[axis] - 1]);
            }
            const auto row = [&](int y, int z) {
                return values +
                       (static_cast<std::size_t>(first.y + y) * size.z + first.z + z) * size.x +
                       first.x;
            };
            sample_grid(
                noise, {along[0], std::span(along[1]).first(part.y), along[2]},
                {fits ? row(0, 0) : tile, static_cast<std::size_t>(noise_grid_area) * part.y});
            for (int y = 0; y < part.y && !fits; ++y) {
                for (int z = 0; z < part.z; ++z) {
                    // A length that the compiler knows needs no call.
                    const float* from = tile + y * noise_grid_area + z * edge;
                    part.x == edge ? std::memcpy(row(y, z), from, edge * sizeof(float))
                                   : std::memcpy(row(y, z), from, part.x * sizeof(float));
                }
            }
        });
}

}  // namespace

karst_status karst_noise_grid(const karst_noise* noise, const double origin[3],
                              const double step[3], const std::int32_t size[3], float* values,
                              karst_error* error) {
    return guarded(error, [&] {
        const Noise wanted = noise_from(noise);
        const Vec3 start = triple_from(origin, largest_value / 2, "origin"),
                   stride = triple_from(step, 1e80, "step");
        fill_grid(wanted, size_from(size, 1), given(values, "values"),
                  [&](int axis, int i) { return start[axis] + i * stride[axis]; });
    });
}

karst_status karst_noise_axes(const karst_noise* noise, const double* x, const double* y,
                              const double* z, const std::int32_t size[3], float* values,
                              karst_error* error) {
    return guarded(error, [&] {
        const Noise wanted = noise_from(noise);
        const glm::ivec3 count = size_from(size, 1);
        const std::array axes = {given(x, "x"), given(y, "y"), given(z, "z")};
        for (int axis = 0; axis < 3; ++axis) {
            for (const double place : std::span(axes[axis], count[axis]))
                within(place, -largest_value, largest_value, std::array{"x", "y", "z"}[axis]);
        }
        fill_grid(wanted, count, given(values, "values"),
                  [&](int axis, int i) { return axes[axis][i]; });
    });
}

karst_status karst_noise_points(const karst_noise* noise, const double* points, std::size_t count,
                                float* values, karst_error* error) {
    return guarded(error, [&] {
        const Noise wanted = noise_from(noise);
        if (count == 0) return;
        const std::span triples(given(points, "points"), 3 * count);
        if (sample_triples(wanted, triples, largest_value, {given(values, "values"), count}))
            return;
        for (const double place : triples) within(place, -largest_value, largest_value, "points");
    });
}
