#include "game/player.hpp"
#include "game/spawn.hpp"
#include "support/support.hpp"

namespace karst {
namespace {

constexpr Movement east{.along = {1, 0}};

struct Lawn : testing::Test, TestWorld {
    Lawn() : TestWorld("-y") { player.teleport({0.5, 0, 0.5}); }

    Player player{world};
    const Vec3& feet = player.body.feet;
};

TEST_F(Lawn, WalksAndSprintsAtTheirSpeeds) {
    player.advance(east, 2);
    EXPECT_NEAR(feet.x, 0.5 + 8.6, 1e-9);
    player.advance({.along = {0, -1}, .sprint = true}, 1);
    EXPECT_NEAR(feet.z, 0.5 - 7, 1e-9);
    EXPECT_EQ(feet.y, 0);
    EXPECT_TRUE(is_grounded(world, player.body));
}

TEST_F(Lawn, JumpsOntoOneBlockButNotTwo) {
    fill({3, 0, -9}, {20, 0, 9}, "brick");
    fill({9, 1, -9}, {20, 2, 9}, "brick");
    player.advance(east, 2);
    EXPECT_NEAR(feet.x, 2.7, 1e-9);
    player.advance({.along = {1, 0}, .sprint = true, .jump = true}, 9);
    player.advance({}, 1);
    EXPECT_NEAR(feet.x, 8.7, 1e-9);
    EXPECT_EQ(feet.y, 1);
}

TEST_F(Lawn, FitsAGapOneWideAndTwoHigh) {
    fill({2, 0, -9}, {20, 9, 9}, "brick");
    fill({2, 0, 0}, {9, 1, 0}, "air");
    fill({10, 0, 0}, {20, 0, 0}, "air");
    player.advance(east, 9);
    EXPECT_NEAR(feet.x, 9.7, 1e-9);
}

TEST_F(Lawn, NothingTunnelsAtAnySpeed) {
    fill({40, 0, -9}, {40, 9, 9}, "brick");
    sweep(world, player.body, {1e6, 0, 0});
    EXPECT_NEAR(feet.x, 39.7, 1e-9);
    fill({0, 500, 0}, {0, 500, 0}, "brick");
    player.teleport({0.5, 3000, 0.5});
    player.advance({}, 60);
    EXPECT_EQ(feet.y, 501);
}

TEST_F(Lawn, TheFrameRateChangesNothing) {
    fill({3, 0, -9}, {20, 0, 9}, "brick");
    std::vector<Vec3> ends;
    for (const int frames : {1, 7, 360, 3000}) {
        player.teleport({0.5, 0, 0.5});
        for (int i = 0; i < frames; ++i)
            player.advance({.along = {0.8, 0.6}, .jump = true}, 3.0 / frames);
        ends.push_back(feet);
    }
    EXPECT_THAT(ends, testing::Each(ends[0]));
}

TEST_F(Lawn, DigsAndPlacesWithinReachButNeverInsideItself) {
    player.turn(0, -90);
    EXPECT_FALSE(player.place(Material{2}));
    player.turn(90, 50);
    EXPECT_TRUE(player.place(Material{2}));
    EXPECT_EQ(world.at({2, 0, 0}), Material{2});
    EXPECT_TRUE(player.dig());
    EXPECT_EQ(world.at({2, 0, 0}), Material::air);
    player.turn(0, 30);
    EXPECT_FALSE(player.dig());
}

TEST_F(Lawn, ABuriedBodyComesUp) {
    fill({-2, 0, -2}, {2, 5, 2}, "brick");
    player.advance({}, 0.1);
    EXPECT_EQ(feet.y, 6);
}

TEST(Body, RandomWalksNeverEnterRock) {
    const TestWorld hills(load_recipe("hills"));
    Random random(1);
    for (const double start : {0.0, 1e9, -1e9}) {
        Body body{.feet = {start, 112, start}};
        for (int leg = 0; leg < 150; ++leg) {
            const double angle = random.real(0, 7);
            const Movement movement{
                {std::cos(angle), std::sin(angle)}, leg % 2 == 0, leg % 3 != 0, leg % 3 == 0};
            body.flying = leg % 10 == 9;
            for (int i = 0; i < 100; ++i) {
                step(hills.world, body, movement);
                ASSERT_FALSE(is_embedded(hills.world, body));
            }
        }
    }
}

TEST(Spawn, IsOnTheGroundAndNeverInIt) {
    std::vector<Recipe> recipes;
    for (int seed = -5; seed < 15; ++seed) recipes.push_back(load_recipe("hills", seed));
    for (const char* density :
         {"1e9 - y", "-5000 - y", "perlin(x / 20, y / 20, z / 20) + 0.3",
          "9 - length(x - 70, y, z)", "length(x, y + 40, z) - 9", "3 * x - y",
          "max(400 - y, y - 450)", "abs(y + 1e6) - 10", "y % 4 + 1 - 99 * (length(x, y, z) < 6)",
          "y - y + 3 - 99 * (length(x, y, z) < 6)"}) {
        recipes.push_back(recipe_from(stone_where(density)));
        if (density[0] != '3') recipes.push_back(recipe_from(rock_where(density)));
    }
    for (const Recipe& recipe : recipes) {
        const TestWorld test(recipe);
        const Body body{.feet = find_spawn(test.world).feet};
        EXPECT_TRUE(is_grounded(test.world, body) && !is_embedded(test.world, body))
            << recipe.source.seed << recipe.source.recipe;
    }
}

/// Tries every solid voxel as a box, and keeps the nearest.
std::optional<RayHit> plain_ray(const World& world, Vec3 origin, Vec3 direction, int reach) {
    std::optional<RayHit> nearest;
    VoxelReader reader(world);
    VoxelBox{voxel_at(origin), voxel_at(origin)}.grown(reach + 1).for_each([&](VoxelPos p) {
        RayHit hit{p, {}, 0};
        double leaves = reach;
        for (int axis = 0; axis < 3; ++axis) {
            const double a = (p[axis] - origin[axis]) / direction[axis],
                         b = (p[axis] + 1 - origin[axis]) / direction[axis];
            leaves = std::min(leaves, std::max(a, b));
            if (std::min(a, b) <= hit.distance) continue;
            hit = {p, {}, std::min(a, b)};
            hit.normal[axis] = a < b ? -1 : 1;
        }
        if (hit.distance <= leaves && reader.is_full(p) &&
            (!nearest || hit.distance < nearest->distance))
            nearest = hit;
    });
    return nearest;
}

TEST(Ray, MatchesTryingEveryVoxel) {
    const TestWorld test("perlin(x / 2, y / 2, z / 2) - 0.3");
    Random random(1);
    int hits = 0;
    for (int round = 0; round < 300; ++round) {
        const Vec3 origin = Vec3{random.real(-9, 9), random.real(-9, 9), random.real(-9, 9)} +
                            (round % 2 == 0 ? 0 : -1e9);
        const Vec3 direction =
            glm::normalize(Vec3{random.real(-1, 1), random.real(-1, 1), random.real(-1, 1)});
        const auto expected = plain_ray(test.world, origin, direction, 8),
                   hit = raycast(test.world, origin, direction * 1e-200, 8);
        ASSERT_EQ(hit.has_value(), expected.has_value());
        if (!hit) continue;
        ++hits;
        EXPECT_TRUE(hit->voxel == expected->voxel && hit->normal == expected->normal);
        EXPECT_NEAR(hit->distance, expected->distance, 1e-9);
    }
    EXPECT_TRUE(hits > 50 && hits < 290) << hits;
}

}  // namespace
}  // namespace karst
