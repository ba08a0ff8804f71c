#include "noise/noise.hpp"

#include <cmath>
#include <set>

#include "noise/octave.hpp"
#include "support/support.hpp"
#include "voxel/space.hpp"

namespace karst {
namespace {

constexpr std::array kinds = {NoiseKind::perlin, NoiseKind::simplex, NoiseKind::cellular};

std::vector<float> sample(const Noise& noise, const std::vector<Vec3>& points) {
    std::array<std::vector<double>, 3> along;
    for (const Vec3& p : points) {
        for (int axis = 0; axis < 3; ++axis) along[axis].push_back(p[axis]);
    }
    std::vector<float> values(points.size());
    sample_points(noise, along[0], along[1], along[2], values);
    return values;
}

std::vector<Vec3> scatter(Vec3 shift, std::size_t count = 40000) {
    Random random(5);
    std::vector<Vec3> points(count);
    for (Vec3& p : points)
        p = shift + Vec3{random.real(-999, 999), random.real(-999, 999), random.real(-999, 999)};
    return points;
}

double mean_square_difference(const std::vector<float>& a, const std::vector<float>& b) {
    double sum = 0;
    for (std::size_t i = 0; i < a.size(); ++i) sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sum / static_cast<double>(a.size());
}

void for_each_noise(const std::function<void(const Noise&)>& check) {
    for (const NoiseKind kind : kinds) {
        for (const int dimensions : {2, 3}) {
            SCOPED_TRACE(testing::Message()
                         << "kind " << static_cast<int>(kind) << " in " << dimensions << "D");
            check({.kind = kind, .dimensions = dimensions, .seed = 3});
        }
    }
}

Vec3 plain_gradient(const Octave& octave, glm::ivec3 cell) {
    const auto hash = [](const LatticeAxis& axis, std::int32_t c) {
        std::uint32_t h = static_cast<std::uint32_t>(c) * 0x9e3779b1U + axis.add;
        h = (h ^ h >> 15 ^ axis.flip) * 0x85ebca77U;
        return (h ^ h >> 16) * 0x27d4eb2fU;
    };
    const bool has_y = octave.dimensions == 3;
    std::uint32_t h =
        hash(octave.x, cell.x) + hash(octave.z, cell.z) + (has_y ? hash(octave.y, cell.y) : 0);
    h = (h ^ h >> 16) * 0xc2b2ae3dU;
    return Vec3(static_cast<std::int32_t>(h), has_y ? static_cast<std::int32_t>(h << 20) : 0,
                static_cast<std::int32_t>(h << 10)) *
           0x1p-31;
}

/// Each noise by its definition: in doubles, over every lattice point that is anywhere near.
double plain_noise(NoiseKind kind, const Octave& octave, Vec3 p) {
    const bool has_y = octave.dimensions == 3;
    const Vec3 used(1, has_y, 1);
    p *= used;
    const double unskew = kind != NoiseKind::simplex ? 0 : has_y ? 1.0 / 6 : 221590 * 0x1p-20;
    const VoxelPos near =
        voxel_at(p + used * (p.x + p.y + p.z) * unskew / (1 - octave.dimensions * unskew));
    const int layers = has_y ? 2 : 0;
    double sum = 0, nearest = 1;
    VoxelBox{near.moved(-2, -layers, -2), near.moved(2, layers, 2)}.for_each([&](VoxelPos c) {
        const Vec3 g = plain_gradient(octave, {c.x, c.y, c.z});
        const Vec3 d = p - corner_of(c) + used * (1.0 * c.x + c.y + c.z) * unskew;
        nearest = std::min(nearest, glm::length((used + g) / 2.0 - d));
        double weight = 1;
        for (int axis = 0; axis < 3; ++axis) {
            const double t = std::max(1 - std::abs(d[axis]), 0.0);
            weight *= 6 * std::pow(t, 5) - 15 * std::pow(t, 4) + 10 * std::pow(t, 3);
        }
        if (kind == NoiseKind::simplex) weight = std::pow(std::max(0.499 - glm::dot(d, d), 0.0), 4);
        sum += weight * glm::dot(g, d);
    });
    const double scale = kind == NoiseKind::perlin ? (has_y ? 1.3 : 1.5) : (has_y ? 72 : 70);
    return kind == NoiseKind::cellular ? nearest : std::clamp(sum * scale, -1.0, 1.0);
}

TEST(Noise, KernelsMatchTheDefinitions) {
    on_every_simd([] {
        for_each_noise([](const Noise& noise) {
            const Octave octave{
                noise.dimensions, {1, 0, 11, 222}, {1, 0, 3333, 44444}, {1, 0, 555555, 6666666}};
            Random random(1);
            for (const double centre : {0.0, 0.0, 0.0, -1e8, 1e8}) {
                std::array<std::array<double, point_batch>, 3> along{};
                for (auto& axis : along)
                    std::generate(axis.begin(), axis.end(),
                                  [&] { return centre + random.real(-9, 9); });
                std::array<float, point_batch> fast{};
                constexpr std::array kernels = {perlin_points, simplex_points, cellular_points};
                kernels[static_cast<int>(noise.kind)](
                    octave, {along[0].data(), along[1].data(), along[2].data()}, fast.data());
                for (int i = 0; i < point_batch; ++i) {
                    ASSERT_NEAR(
                        fast[i],
                        plain_noise(noise.kind, octave, {along[0][i], along[1][i], along[2][i]}),
                        2e-5);
                }
            }
        });
    });
}

TEST(Noise, GridsEqualPointsToTheBitOnEveryInstructionSet) {
    Random random(2);
    for (int round = 0; round < 90; ++round) {
        const Noise noise{kinds[round % 3],
                          2 + round / 3 % 2,
                          random.next(),
                          random.integer(1, 3),
                          2,
                          0.5,
                          random.integer(0, 3) == 0};
        const double step = std::pow(10, random.real(-2.5, 0.3)) * (round % 5 == 0 ? -1 : 1);
        const double start = std::array{0.0, 1e9, -1e9, 6e10, 1e100}[random.integer(0, 4)];
        std::array<std::array<double, noise_grid_edge>, 3> along{};
        for (auto& axis : along) {
            for (int i = 0; i < noise_grid_edge; ++i)
                axis[i] = start + step * (round % 7 == 0 ? random.real(0, 32) : i);
        }
        const int layers = noise.dimensions == 2 ? 1 : random.integer(1, 12);
        std::vector<Vec3> points;
        VoxelBox{{}, {31, layers - 1, 31}}.for_each(
            [&](VoxelPos p) { points.emplace_back(along[0][p.x], along[1][p.y], along[2][p.z]); });
        const std::vector<float> expected = sample(noise, points);
        on_every_simd([&] {
            std::vector<float> grid(points.size());
            sample_grid(noise, {along[0], std::span(along[1]).first(layers), along[2]}, grid);
            ASSERT_TRUE(grid == expected) << "round " << round;
        });
    }
}

TEST(Noise, FlatSimplexGridsEqualPointsAtEveryFineSize) {
    Random random(3);
    for (int round = 0; round < 400; ++round) {
        const Noise noise{NoiseKind::simplex, 2, random.next()};
        std::array<std::array<double, noise_grid_edge>, 2> along{};
        for (auto& axis : along) {
            const double start = std::array{0.0, 9.0, 1e9, 6.8e10}[round % 4] * random.real(-1, 1),
                         step = random.real(-0.27, 0.27), jitter = round % 3 == 0 ? 2 : 0;
            for (int i = 0; i < noise_grid_edge; ++i)
                axis[i] = start + step * (i + jitter * random.real());
        }
        std::vector<Vec3> points;
        for (const double z : along[1]) {
            for (const double x : along[0]) points.emplace_back(x, 0, z);
        }
        const std::vector<float> expected = sample(noise, points);
        on_every_simd([&] {
            std::vector<float> grid(points.size());
            sample_grid(noise, {along[0], std::array{0.0}, along[1]}, grid);
            ASSERT_EQ(std::memcmp(grid.data(), expected.data(), grid.size() * sizeof(float)), 0)
                << "round " << round;
        });
    }
}

TEST(Noise, FillsItsRangeAndStaysInIt) {
    for_each_noise([](Noise noise) {
        const std::vector<float> plain = sample(noise, scatter({}));
        const auto [low, high] = std::minmax_element(plain.begin(), plain.end());
        EXPECT_LT(*low, noise.lowest() + 0.3);
        EXPECT_GT(*high, 0.7);
        noise.octaves = 5;
        for (const bool ridged : {false, true}) {
            noise.ridged = ridged;
            for (const float value : sample(noise, scatter({}, 4000)))
                ASSERT_TRUE(value >= noise.lowest() && value <= 1);
        }
    });
}

TEST(Noise, IsAsRoughInEveryDirectionAndAtTheEdgeOfTheWorld) {
    for_each_noise([](const Noise& noise) {
        const auto roughness = [&](Vec3 position, Vec3 direction) {
            return mean_square_difference(
                sample(noise, scatter(position)),
                sample(noise, scatter(position + glm::normalize(direction) / 64.0)));
        };
        const double along_x = roughness({}, {1, 0, 0});
        for (const Vec3 direction : {Vec3(0, 0, 1), Vec3(1, 0, 1), Vec3(1, 0, -1),
                                     Vec3(1, noise.dimensions == 3 ? 5 : 0, 2)}) {
            for (const double far : {0.0, 1e9, -1e9})
                EXPECT_NEAR(roughness(Vec3(far), direction) / along_x, 1, 0.06);
        }
    });
}

TEST(Noise, NeverRepeatsAtPowersOfTwoOrInAMirror) {
    for_each_noise([](const Noise& noise) {
        std::vector<Vec3> points = scatter({}, 2000);
        const std::vector<float> here = sample(noise, points);
        const double unrelated =
            mean_square_difference(here, sample(noise, scatter(Vec3(12345.678), 2000)));
        for (int power = 4; power <= 30; ++power) {
            for (const Vec3 direction :
                 {Vec3(1, 0, 0), Vec3(0, 0, 1), Vec3(1, 1, 1), Vec3(1, 0, -1)}) {
                EXPECT_GT(mean_square_difference(
                              here, sample(noise, scatter(direction * std::ldexp(1, power), 2000))),
                          0.8 * unrelated)
                    << power;
            }
        }
        for (Vec3& p : points) p = -p;
        EXPECT_GT(mean_square_difference(here, sample(noise, points)), 0.8 * unrelated);
    });
}

TEST(Noise, EverySeedIsItsOwn) {
    for_each_noise([](Noise noise) {
        std::set<std::vector<float>> seen;
        const std::vector<std::int64_t> seeds = {
            0, 1, -1, 2, -2, 1LL << 32, -(1LL << 32), INT64_MIN, INT64_MAX};
        for (const std::int64_t seed : seeds) {
            noise.seed = static_cast<std::uint64_t>(seed);
            seen.insert(sample(noise, scatter({}, 8)));
        }
        EXPECT_EQ(seen.size(), seeds.size());
    });
}

}  // namespace
}  // namespace karst
