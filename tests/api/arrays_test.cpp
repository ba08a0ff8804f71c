// The meshers on arrays of any type and order, against plain twins.
#include <cfloat>
#include "api/api_support.hpp"
#include "core/simd.hpp"

namespace api_test {
namespace {

/// A box of values, stored with its axes in some order, each either way round and with gaps.
template <class T>
struct Shuffled {
    template <class ValueAt>
    Shuffled(karst::Random& random, std::int32_t type, Cell size, ValueAt value_at)
        : array{nullptr, type, {size[0], size[1], size[2]}} {
        std::array order = {0, 1, 2};
        for (int turns = random.integer(0, 5); turns > 0; --turns)
            std::ranges::next_permutation(order);
        std::int64_t stride = random.integer(0, 3) == 0 ? sizeof(T) + 1 : sizeof(T), first = 0;
        for (const int axis : order) {
            const bool is_reversed = random.integer(0, 3) == 0;
            array.strides[axis] = is_reversed ? -stride : stride;
            first += is_reversed ? stride * (size[axis] - 1) : 0;
            stride *= size[axis] + random.integer(0, 1);
        }
        bytes.resize(stride);
        array.data = &bytes[first];
        karst::VoxelBox{{}, {size[0] - 1, size[1] - 1, size[2] - 1}}.for_each(
            [&](karst::VoxelPos p) {
                const auto value = static_cast<T>(value_at(p));
                std::memcpy(&bytes[first + p.x * array.strides[0] + p.y * array.strides[1] +
                                   p.z * array.strides[2]],
                            &value, sizeof value);
            });
    }

    karst_array array;
    std::vector<char> bytes;
};

/// Each of the engine's instruction sets, where the library shares Highway with the tests.
void on_each_instruction_set(const std::function<void()>& check) {
    const std::vector<std::string> names = karst::available_simd();
    for (auto name = names.rbegin(); name != names.rend(); ++name) {
        SCOPED_TRACE(*name);
        karst::cap_simd(*name);
        check();
    }
}

template <class T>
void check_isosurface(karst::Random& random, std::int32_t type, double scale) {
    const Cell size = {random.integer(4, 9), std::array{4, 7, 64, 65, 130}[random.integer(0, 4)],
                       random.integer(4, 9)};
    const karst_mesh_options options{49.7 * scale,
                                     {0.5, 2, 3},
                                     random.integer(0, 1),
                                     static_cast<std::uint32_t>(random.integer(0, 1))};
    const std::uint64_t seed = random.next();
    const auto value_at = [&](karst::VoxelPos p) -> double {
        return static_cast<double>(
            static_cast<T>(karst::random_at(seed, p).integer(0, 99) * scale));
    };
    const auto excess = [&](karst::VoxelPos p) {
        return (value_at(p) - options.level) / scale * (options.flags != 0 ? -1 : 1);
    };
    const karst::VoxelBox all{{}, {size[0] - 1, size[1] - 1, size[2] - 1}},
        inner = all.grown(-options.margin);
    const auto descent = [&](karst::VoxelPos p) {
        glm::dvec3 fall;
        for (int axis = 0; axis < 3; ++axis) {
            const int before = p[axis] > 0 ? -1 : 0, after = p[axis] < all.max[axis] ? 1 : 0;
            fall[axis] =
                (excess(p.along(axis, before)) - excess(p.along(axis, after))) / (after - before);
        }
        return fall;
    };
    const Shuffled<T> stored(random, type, size, value_at);
    karst::Mesher mesher;
    const karst_surface surface = mesher.isosurface(stored.array, options);
    std::size_t crossed = 0;
    inner.for_each([&](karst::VoxelPos p) {
        for (int axis = 0; axis < 3; ++axis)
            crossed += inner.contains(p.along(axis, 1)) &&
                               (excess(p) > 0) != (excess(p.along(axis, 1)) > 0)
                           ? 1
                           : 0;
    });
    ASSERT_EQ(surface.vertex_count, crossed);
    std::vector<glm::dvec3> places;
    std::vector<glm::dvec3> outwards;
    for (std::size_t i = 0; i < surface.vertex_count; ++i) {
        const glm::dvec3 place = places.emplace_back(
            triple(surface.positions + 3 * i) / triple(options.spacing) + 1.0 * options.margin);
        const karst::VoxelPos p = karst::voxel_at(place);
        const int axis = place.x != p.x ? 0 : place.y != p.y ? 1 : 2;
        const double from = excess(p), to = excess(p.along(axis, 1)), t = from / (from - to);
        ASSERT_NEAR(place[axis] - p[axis], t, 1e-4);
        glm::dvec3 normal = glm::mix(descent(p), descent(p.along(axis, 1)), t);
        outwards.emplace_back(0)[axis] = from - to;
        if (std::abs(normal[axis]) < 1e-3) continue;
        if (normal[axis] * (from - to) <= 0) normal[axis] = from - to;
        ASSERT_GT(glm::dot(glm::normalize(normal / triple(options.spacing)),
                           triple(surface.normals + 3 * i)),
                  0.9999);
    }
    // No edge is used twice the same way, only those on the border lack a twin, and the whole faces
    // out.
    std::set<std::pair<std::uint32_t, std::uint32_t>> edges;
    double agreement = 0;
    for (std::size_t i = 0; i < surface.index_count; ++i) {
        const std::uint32_t* corners = surface.indices + i / 3 * 3;
        ASSERT_TRUE(edges.emplace(corners[i % 3], corners[(i + 1) % 3]).second);
        agreement += glm::dot(glm::cross(places[corners[1]] - places[corners[0]],
                                         places[corners[2]] - places[corners[0]]),
                              outwards[corners[i % 3]]);
    }
    EXPECT_GT(agreement, 0);
    const auto is_on_border = [&](glm::dvec3 place) {
        return glm::any(glm::equal(place, karst::corner_of(inner.min))) ||
               glm::any(glm::equal(place, karst::corner_of(inner.max)));
    };
    for (const auto& [a, b] : edges)
        ASSERT_TRUE(edges.contains({b, a}) || is_on_border((places[a] + places[b]) / 2.0));
}

TEST(ApiArrays, AnIsosurfaceOfAnyTypeOrderAndScaleIsThePlainOne) {
    on_each_instruction_set([] {
        karst::Random random(1);
        for (int round = 0; round < 3; ++round) {
            for (const double scale : {1.0, 1e-30, 1e28})
                check_isosurface<float>(random, KARST_FLOAT32, scale);
            for (const double scale : {1.0, 1e-200})
                check_isosurface<double>(random, KARST_FLOAT64, scale);
            check_isosurface<std::uint8_t>(random, KARST_UINT8, 2);
            check_isosurface<std::int16_t>(random, KARST_INT16, 300);
            check_isosurface<std::int64_t>(random, KARST_INT64, 1e15);
        }
    });
}

TEST(ApiArrays, TheLargestAndSmallestFloatsGiveUnitNormalsAndAnyOtherNumberIsRefused) {
    karst::Mesher mesher;
    karst::Random random(2);
    std::vector<float> samples(std::size_t{20} * 6 * 5);
    for (float& sample : samples)
        sample = std::array{
            FLT_MAX, -FLT_MAX, FLT_TRUE_MIN, -FLT_TRUE_MIN, 0.F, -0.F}[random.integer(0, 5)];
    const karst_surface surface = mesher.smooth(samples, {20, 6, 5});
    ASSERT_GT(surface.vertex_count, 100);
    for (std::size_t i = 0; i < surface.vertex_count; ++i) {
        ASSERT_NEAR(glm::length(triple(surface.normals + 3 * i)), 1, 1e-5);
        ASSERT_LT(glm::length(triple(surface.positions + 3 * i)), 21);
    }
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const float kept = std::exchange(samples[i], i % 2 == 0 ? NAN : -INFINITY);
        ASSERT_THAT(refusal_of([&] {
                        (void)mesher.smooth(samples, {20, 6, 5}, i % 3 == 0 ? 0 : 1);
                    }),
                    HasSubstr("not finite"))
            << i;
        samples[i] = kept;
    }
}

template <class T>
void check_cubes(karst::Random& random, std::int32_t type, int kinds) {
    const Cell size = {random.integer(3, 20), random.integer(3, 70), random.integer(3, 20)};
    const karst::VoxelBox all{{}, {size[0] - 1, size[1] - 1, size[2] - 1}};
    const int margin = random.integer(0, 1);
    const auto label_at = [&](karst::VoxelPos p) {
        karst::Random own =
            karst::random_at(7, kinds < 9 ? karst::VoxelPos{p.x / 2, p.y / 3, p.z / 4} : p);
        return !all.contains(p) || own.integer(0, 2) == 0
                   ? T{}
                   : static_cast<T>(own.integer(1, kinds) * std::int64_t{-1'000'000'007});
    };
    std::map<std::tuple<T, double, double, double>, double> areas;
    all.grown(-margin).for_each([&](karst::VoxelPos p) {
        for (int side = 0; side < 6; ++side) {
            const karst::VoxelPos way = karst::VoxelPos{}.beside(side);
            if (label_at(p) != 0 && label_at(p.beside(side)) == 0)
                ++areas[{label_at(p), way.x, way.y, way.z}];
        }
    });
    const Shuffled<T> stored(random, type, size, label_at);
    karst::Mesher mesher;
    const void* labels = nullptr;
    const karst_surface surface = mesher.cubes(stored.array, {.margin = margin}, &labels);
    for (std::size_t i = 0; i < surface.index_count; i += 3) {
        const auto corner = [&](std::size_t n) {
            return triple(surface.positions + std::size_t{3} * surface.indices[i + n]);
        };
        const glm::dvec3 normal = triple(surface.normals + std::size_t{3} * surface.indices[i]);
        const T label = static_cast<const T*>(labels)[i / 3];
        ASSERT_EQ(label_at(karst::voxel_at((corner(0) + corner(1) + corner(2)) / 3.0 -
                                           normal / 2.0 + 1.0 * margin)),
                  label);
        areas[{label, normal.x, normal.y, normal.z}] -=
            glm::dot(glm::cross(corner(1) - corner(0), corner(2) - corner(0)), normal) / 2;
    }
    EXPECT_THAT(areas, testing::Each(testing::Pair(testing::_, 0)));
}

TEST(ApiArrays, CubesKeepTheirLabelsHoweverManyThereAre) {
    karst::Random random(3);
    for (int round = 0; round < 4; ++round) {
        check_cubes<std::uint8_t>(random, KARST_UINT8, 3);
        check_cubes<std::int16_t>(random, KARST_INT16, 3);
        check_cubes<std::int64_t>(random, KARST_INT64, 5000);
    }
}

TEST(ApiArrays, PackedQuadsAreTheWideOnes) {
    on_each_instruction_set([] {
        karst::Mesher mesher;
        karst::Random random(4);
        for (const Cell size : {Cell{64, 64, 64}, {258, 9, 70}, {5, 5, 5}}) {
            std::vector<std::uint8_t> voxels;
            karst::VoxelBox{{}, {size[0] - 1, size[1] - 1, size[2] - 1}}.for_each(
                [&](karst::VoxelPos p) {
                    voxels.push_back(static_cast<std::uint8_t>(
                        random.integer(0, 40) == 0 ? 200 : (p.x / 2 + p.y / 7 + p.z / 9) % 3));
                });
            const auto wide = mesher.blocks(voxels, size, 1);
            const auto packed = mesher.packed(voxels, size, 1);
            ASSERT_GT(packed.size(), 0);
            ASSERT_TRUE(std::ranges::equal(
                wide, packed, [](const karst_quad& a, const karst_packed_quad& b) {
                    const int axis = 2 - b.face / 2;
                    return std::ranges::equal(a.voxel, b.voxel) && a.value == b.value &&
                           a.size[axis] == 1 && a.normal[axis] == b.face % 2 * 2 - 1 &&
                           a.size[axis == 0 ? 2 : 0] == b.width &&
                           a.size[axis == 1 ? 2 : 1] == b.height;
                }));
        }
        EXPECT_THAT(refusal_of([&] {
                        (void)mesher.packed(std::vector<std::uint8_t>(257), {257, 1, 1});
                    }),
                    HasSubstr("from 1 to 256"));
    });
}

TEST(ApiArrays, NoiseOnAxesIsThatOfItsPointsNearAndFar) {
    for (const std::int32_t kind : {KARST_PERLIN, KARST_SIMPLEX, KARST_CELLULAR}) {
        const karst_noise noise{9, kind, 3, 1};
        const std::vector<double> x = {0.1, 0.25, -0.3}, y = {5, 5.5}, z = {-7, -7.125, -6.5, -6};
        std::vector<float> values(24);
        karst::noise_axes(noise, x, y, z, values);
        std::vector<Point> points;
        for (std::size_t i = 0; i < values.size(); ++i)
            points.push_back({x[i % 3], y[i / 12], z[i / 3 % 4]});
        EXPECT_EQ(karst::noise_points(noise, points), values);
        // One far point takes its whole batch down the slower path.
        points.push_back({1e30, 0, 0});
        EXPECT_TRUE(std::ranges::equal(
            std::span<const float>(karst::noise_points(noise, points)).first(24), values));
        points.back()[2] = NAN;
        EXPECT_THAT(refusal_of([&] { (void)karst::noise_points(noise, points); }),
                    HasSubstr("`points` has nan"));
    }
}

}  // namespace
}  // namespace api_test
