#include <fmt/core.h>

#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include "game/console.hpp"
#include "physics/surface.hpp"
#include "scene/mesh_queue.hpp"
#include "support/support.hpp"
#include "world/queries.hpp"

namespace karst {
namespace {

struct OnRock : TestWorld {
    explicit OnRock(const std::string& density, const std::string& more = "")
        : TestWorld(recipe_from(rock_where(density) + more)) {}

    void drop_at(Vec3 position) {
        player.teleport(position);
        player.advance({}, 2);
    }

    Player player{world};
    const Vec3& feet = player.body.feet;
};

std::string ramp(double degrees) {
    return fmt::format("max(x, 0) * {} - y", std::tan(glm::radians(degrees)));
}

TEST(SmoothBody, WalksUpSlopesToFiftyDegreesAndRestsWithoutJitter) {
    for (const double degrees : {0, 10, 35, 48}) {
        OnRock slope(ramp(degrees));
        slope.drop_at({-2, 1, 0.3});
        for (const double direction : {1.0, -0.5}) {
            for (int i = 0; i < 360; ++i) {
                slope.player.advance({{direction, 0}}, Body::step_seconds);
                ASSERT_TRUE(is_grounded(slope.world, slope.player.body))
                    << degrees << " at " << slope.feet.x;
            }
        }
        EXPECT_NEAR(slope.feet.x, -2 + 1.5 * Body::walk_speed, 0.3) << degrees;
        const double angle = glm::radians(degrees);
        EXPECT_NEAR(slope.feet.y, slope.feet.x * std::tan(angle) + 0.3 * (1 / std::cos(angle) - 1),
                    0.03)
            << degrees;
        const Vec3 rest = slope.feet;
        slope.player.advance({}, 5);
        EXPECT_EQ(slope.feet, rest);
    }
}

TEST(SmoothBody, SlidesDownSteeperOnesAndCannotClimbThem) {
    for (const double degrees : {54, 70}) {
        OnRock slope(ramp(degrees));
        slope.drop_at({4, 12, 0.3});
        slope.player.advance({}, 2);
        EXPECT_LT(slope.feet.y, 1.2) << degrees;
        slope.player.advance({{1, 0}, true, true}, 10);
        slope.player.advance({{1, 0}, true}, 3);
        EXPECT_LT(slope.feet.y, 1.8) << degrees;
    }
}

TEST(SmoothBody, NeverFallsThroughAThinShelf) {
    OnRock shelf("0.2 - abs(y - 0.5)");
    shelf.player.teleport({0.1, 900, 0.2});
    shelf.player.advance({}, 20);
    EXPECT_NEAR(shelf.feet.y, 0.7, 0.02);
}

TEST(SmoothBody, StepsOntoALowBlockButNotAHighOne) {
    for (const auto& [ground, climbs] : {std::pair{"0.45 - y", true}, {"0.1 - y", false}}) {
        OnRock test(ground);
        test.fill({3, 0, -9}, {20, 0, 9}, "brick");
        test.drop_at({0, 1, 0});
        test.player.advance({{1, 0}}, 2);
        EXPECT_EQ(test.feet.x > 5 && test.feet.y == 1, climbs) << test.feet.x;
    }
}

TEST(SmoothBody, FitsATunnelOneWideAndTwoHigh) {
    OnRock test("-y");
    test.fill({5, 0, -5}, {15, 5, 5}, "stone");
    test.fill({5, 0, 0}, {15, 1, 0}, "air");
    test.drop_at({3, 0, 0.4});
    test.player.advance({{1, 0}}, 4);
    EXPECT_GT(test.feet.x, 17);
    test.drop_at({9.5, 0, 0.5});
    EXPECT_NEAR(test.feet.y, 0.12, 0.02);
}

TEST(SmoothBody, WalksOntoADiagonalSlope) {
    OnRock slope("max(0, 0.77 * (x + z)) - y");  // 47.4 degrees.
    slope.drop_at({-2, 0, -2});
    slope.player.advance({glm::normalize(glm::dvec2(1))}, 4);
    EXPECT_GT(slope.feet.y, 10);
}

TEST(SmoothBody, BuriedTooDeepStaysPut) {
    OnRock test("-y");
    test.player.teleport({0, -400, 0});
    test.player.advance({{1, 0}}, 3600);
    EXPECT_EQ(test.feet, Vec3(0, -400, 0));
}

TEST(SmoothBody, SpawnsEvenWhereAllIsSteep) {
    const OnRock steep("1.5 * x - y");
    EXPECT_FALSE(is_embedded(steep.world, steep.player.body));
    EXPECT_NEAR(steep.feet.y, 1.5 * steep.feet.x, 1);
}

TEST(SmoothRay, FindsTheGroundBesideBlocksAsItWas) {
    for (const double level : {0.0, 0.3}) {
        OnRock test(fmt::format("{} - y", level));
        test.fill({10, -5, 10}, {15, 5, 15}, "brick");
        test.fill({-3, level > 0 ? 0 : -1, -3}, {3, level > 0 ? 0 : -1, 3}, "brick");
        for (const Vec3 above : {Vec3(4.01, 5, 0.5), Vec3(9.99, 5, 12)}) {
            EXPECT_NEAR(raycast(test.world, above, {0, -1, 0}, 9).value().distance, 5 - level, 0.04)
                << level;
        }
        // Digging beside the sunk wall bares it.
        test.fill({6, -4, 10}, {9, -2, 15}, "air");
        EXPECT_EQ(raycast(test.world, {8, -2.5, 12.5}, {1, 0, 0}, 9).value().distance, 2);
    }
}

TEST(SmoothBody, StandsInACreviceAndJumpsOut) {
    OnRock crevice("min(2 * abs(x - 0.5), 1.2) - y");
    for (int i = 0; i < 40; ++i) {
        crevice.drop_at({0.3 + i / 100.0, 1 + i / 10.0, 0.3});
        EXPECT_TRUE(is_grounded(crevice.world, crevice.player.body)) << i;
    }
    crevice.player.advance({{1, 0}, false, true}, 2);
    EXPECT_GT(crevice.feet.x, 4);
}

TEST(SmoothBody, RandomWalksNeverEnterRock) {
    Random random(1);
    for (const Recipe& recipe :
         {load_recipe("ice-cave"), load_recipe("sea-cave"),
          recipe_from(rock_where("perlin(x / 4, y / 4, z / 4, octaves = 2) - 0.1 - y / 99"))}) {
        TestWorld test(recipe);
        Body body = Player(test.world).body;
        VoxelReader reader(test.world);
        double travelled = 0;
        for (int leg = 0; leg < 200; ++leg) {
            const double angle = random.real(0, 7);
            const Movement movement{
                {std::cos(angle), std::sin(angle)}, leg % 2 == 0, leg % 3 == 0, leg % 3 == 1};
            body.flying = leg % 10 == 9;
            for (int i = 0; i < 100; ++i) {
                const Vec3 before = body.feet;
                step(test.world, body, movement);
                travelled += glm::distance(body.feet, before);
                ASSERT_FALSE(is_embedded(test.world, body) || is_in_smooth_rock(reader, body.eye()))
                    << leg;
                ASSERT_LT(glm::distance(body.feet, before), 0.8) << leg;
            }
        }
        EXPECT_GT(travelled, 300);
    }
}

TEST(SmoothBody, SwimsSinksAndClimbsOut) {
    OnRock pool("max(-9 - y, min(x - 9, 0.4 - y))",
                "flood = { y = -1, material = 'water' }\n[materials.water]\nshape = 'liquid'");
    pool.drop_at({0, -3, 0});
    EXPECT_NEAR(pool.feet.y, -4, 0.2);
    pool.player.advance({.along = {1, 0}, .pitch = -45}, 1);
    EXPECT_NEAR(pool.feet.x, Body::swim_speed * std::sqrt(0.5), 0.01);
    EXPECT_LT(pool.feet.y, -5.5);
    EXPECT_NEAR(raycast(pool.world, {0, 5, 0}, {0, -1, 0}, 99).value().distance, 14, 0.01);
    pool.player.advance({.along = {1, 0}, .jump = true}, 9);
    EXPECT_GT(pool.feet.x, 12);
}

TEST(SmoothRay, HitsTheDrawnTriangles) {
    const TestWorld test(recipe_from(rock_where("perlin(x / 3, y / 3, z / 3) - 0.15")));
    const auto mesh = MeshQueue(test.world).mesh({}, MeshQueue::Patience::all)->view.mesh;
    const auto at = [&](std::size_t i) {
        const auto& p = mesh->smooth.vertices[mesh->smooth.indices[i]].position;
        return Vec3(p[0], p[1], p[2]) / 1024.0;
    };
    Random random(1);
    int hits = 0;
    for (int round = 0; round < 200; ++round) {
        const Vec3 origin{random.real(12, 20), random.real(12, 20), random.real(12, 20)};
        const Vec3 direction =
            glm::normalize(Vec3{random.real(-1, 1), random.real(-1, 1), random.real(-1, 1)});
        double nearest = 10;
        Vec3 normal{};
        for (std::size_t i = 0; i < mesh->smooth.indices.size(); i += 3) {
            const glm::dmat3 system(at(i + 1) - at(i), at(i + 2) - at(i), -direction);
            const Vec3 solved = glm::inverse(system) * (origin - at(i));
            if (!(solved.x >= 0 && solved.y >= 0 && solved.x + solved.y <= 1 && solved.z >= 0 &&
                  solved.z < nearest))
                continue;
            nearest = solved.z;
            normal = glm::normalize(glm::cross(system[0], system[1]));
        }
        const auto hit = raycast(test.world, origin, direction, 10);
        ASSERT_EQ(hit.has_value(), nearest < 10);
        if (!hit) continue;
        EXPECT_EQ(test.world.at(hit->voxel), Material{1});
        const bool began_inside = glm::dot(normal, direction) > 0;
        EXPECT_NEAR(hit->distance, began_inside ? 0 : nearest, 0.02);
        hits += !began_inside;
    }
    EXPECT_GT(hits, 80);
}

struct Sculpting : testing::Test, OnRock {
    Sculpting() : OnRock("0.8 * sin(x * 1.5) * sin(z * 1.5) - y") {
        player.body.flying = true;
        player.teleport({0, 8, 0});
        player.turn(0, -90);
    }
    void stroke(Tool tool, int dabs, Brush brush = {5}, Material material = Material{3}) {
        for (int i = 0; i < dabs; ++i) player.sculpt(tool, brush, material);
        player.end_stroke();
    }
    double height(double x, double z) {
        return 7 - raycast(world, {x, 7, z}, {0, -1, 0}, 99).value().distance;
    }
    double roughness() { return std::abs(height(1, 1) - height(1, -1)); }
    std::uint64_t hash() { return hash_voxels(world, VoxelBox{}.grown(20)); }
};

TEST_F(Sculpting, AHeldStrokeIsOneStepToUndo) {
    const std::uint64_t start = hash();
    stroke(Tool::dig, 4);
    const std::uint64_t dug = hash();
    EXPECT_LT(height(0, 0), -4);
    stroke(Tool::add, 3);
    EXPECT_GT(height(0, 0), -2);
    const std::uint64_t filled = hash();
    for (const std::uint64_t expected : {dug, start}) {
        world.undo();
        EXPECT_EQ(hash(), expected);
    }
    for (const std::uint64_t expected : {dug, filled}) {
        world.redo();
        EXPECT_EQ(hash(), expected);
    }
}

TEST_F(Sculpting, SmoothAndFlattenEvenTheGroundAndPaintDoesNot) {
    const double rough = roughness();
    ASSERT_GT(rough, 0.6);
    stroke(Tool::paint, 1);
    EXPECT_EQ(roughness(), rough);
    EXPECT_EQ(world.at({0, -2, 0}), Material{3});
    EXPECT_EQ(world.at({0, 2, 0}), Material::air);
    for (const Tool tool : {Tool::smooth, Tool::flatten}) {
        stroke(tool, 8);
        EXPECT_LT(roughness(), rough / 5);
        EXPECT_NEAR(height(0, 0), 0, 0.4);
        world.undo();
    }
}

TEST_F(Sculpting, ABoxDigsALevelFloorAndNothingBuriesThePlayer) {
    stroke(Tool::dig, 3, {4, true});
    EXPECT_NEAR(height(2, 2), height(-2, 0), 0.01);
    EXPECT_LT(height(2, 2), -2);
    stroke(Tool::add, 40, {3});
    EXPECT_FALSE(is_embedded(world, player.body));
    EXPECT_GT(world.undo(), 50);
}

TEST(SmoothConsole, SetAndFillShapeTheRockAndAreSaved) {
    const TempFolder folder;
    ThreadPool jobs(1);
    WorldFile::create(folder / "w.karst", recipe_from(rock_where("-y")).source);
    const auto run = [&](const std::vector<std::pair<std::string, std::string>>& talk) {
        World world(folder / "w.karst", Access::write, jobs);
        Console console(world);
        for (const auto& [command, answer] : talk)
            EXPECT_EQ(console.run(command, {}), answer) << command;
    };
    run({{"fill 0 0 0 5 2 5 clay", R"({"changed":108})"},
         {"set 9 -1 9 air", R"({"changed":1})"},
         {"sphere -9.5 0 -9.5 3.25 air", R"({"changed":75})"}});
    run({{"ray 3 9 3 0 -1 0 99", R"({"hit":[2,2,2],"normal":[0,1,0],"distance":6.0})"},
         {"ray 9 1.5 2.5 -1 0 0 99", R"({"hit":[5,1,2],"normal":[1,0,0],"distance":3.0})"},
         {"get 9 -1 9", R"({"material":"air","stain":null})"}});
    const World world(folder / "w.karst", Access::read, jobs);
    EXPECT_NEAR(raycast(world, {-9.5, 0, -9.5}, {0, -1, 0}, 9).value().distance, 3.25, 0.02);
}

}  // namespace
}  // namespace karst
