#include <fmt/core.h>

#include <map>
#include <set>
#include <sstream>

#include "game/player.hpp"
#include "support/support.hpp"
#include "world/queries.hpp"
#include "world/slice.hpp"

namespace karst {
namespace {

TEST(Caves, ScalingTheDensityLeavesEveryDensityAlone) {
    for (const std::string field :
         {"9 * perlin(x / 20, y / 20, z / 20) - y", "10 - y", "9 - length(x, y, z)"}) {
        std::set<std::uint64_t> hashes;
        for (const std::string scale : {"1 * (", "1000 * (", "0.001 * ("}) {
            hashes.insert(hash_voxels(TestWorld(recipe_from(rock_where(scale + field + ")"))).world,
                                      VoxelBox{}.grown(20)));
        }
        EXPECT_EQ(hashes.size(), 1) << field;
    }
}

TEST(Caves, SmoothAndBlockWorldsHoldTheSameVoxels) {
    const std::string field =
        "with_ceiling(with_floor(worms(x / 9, y / 9, z / 9) - 0.3, -9, 2), 9 + strata(x / 4), 2) - "
        "(y > 20) * 99";
    const std::string rest =
        "top = 17\ncarve = 'perlin(x / 5, y / 5, z / 5) - 0.2'\nfloor = { y = -15, material = "
        "'brick' }\n"
        "[[layers]]\nmaterial = 'brick'\ndepth = 2\n[[lodes]]\nmaterial = 'air'\nscale = "
        "4\nthreshold = 0.3";
    const TestWorld smooth(recipe_from(rock_where(field) + rest)),
        blocks(recipe_from(stone_where(field) + rest));
    VoxelReader a(smooth.world), b(blocks.world);
    VoxelBox{}.grown(22).for_each([&](VoxelPos p) {
        const Voxel voxel = a.voxel(p);
        ASSERT_EQ(voxel.material, b.at(p));
        ASSERT_EQ(voxel.density > 0, voxel.material == Material{1});
        ASSERT_TRUE(voxel.material != Material{2} || voxel.density == 0);
    });
}

TEST(Caves, ScatterGrowsFromTheRealCeilingAndFloor) {
    for (const std::string shape : {"hanging", "standing", "column"}) {
        const std::string ground = rock_where("abs(y - 4 * sin(x / 9) - 3 * sin(z / 7)) - 5");
        const TestWorld bare(recipe_from(ground));
        const TestWorld grown(
            recipe_from(fmt::format("{}[[scatter]]\nmaterial = 'clay'\nspacing = 5\nchance = 'z < "
                                    "0'\nradius = [0.2, 0.8]\nlength = {}\nshape = '{}'",
                                    ground, shape == "column" ? "[4, 12]" : "[2, 6]", shape)));
        VoxelReader before(bare.world), after(grown.world);
        int voxels = 0;
        VoxelBox{{-40, -16, -40}, {40, 16, 40}}.for_each([&](VoxelPos p) {
            if (after.at(p) != Material{3}) {
                ASSERT_EQ(after.at(p), before.at(p));
                return;
            }
            ++voxels;
            ASSERT_LT(p.z, 0);
            const auto reaches_rock = [&](int direction) {
                VoxelPos q = p;
                while (after.at(q) == Material{3}) q.y += direction;
                return before.is_full(q);
            };
            ASSERT_EQ(reaches_rock(1), shape != "standing");
            ASSERT_EQ(reaches_rock(-1), shape != "hanging");
        });
        EXPECT_GT(voxels, 200) << shape;
    }
}

/// Searches from the spawn, favouring what is far from it, over places where the body has room and
/// by steps of at most one block. Returns how far it got.
double furthest_way_on(const World& world, VoxelPos start, bool swims, double enough) {
    VoxelReader reader(world);
    const auto fits = [&](VoxelPos p) {
        bool clear = swims || reader.is_full(p.moved(0, -1, 0));
        VoxelBox{p.moved(-1, 1, -1), p.moved(1, 2, 1)}.for_each(
            [&](VoxelPos q) { clear = clear && !reader.is_full(q); });
        return clear && !reader.is_full(p);
    };
    std::multimap<double, VoxelPos, std::greater<>> open = {{0, start}};
    std::set<std::array<int, 3>> seen;
    double furthest = 0;
    while (!open.empty() && furthest < enough) {
        const VoxelPos from = open.extract(open.begin()).mapped();
        VoxelBox{from, from}.grown(1).for_each([&](VoxelPos p) {
            if (!seen.insert({p.x, p.y, p.z}).second || !fits(p)) return;
            open.emplace(std::hypot(p.x - start.x, p.z - start.z), p);
            furthest = std::max(furthest, open.begin()->first);
        });
    }
    return furthest;
}

class CavePreset : public testing::TestWithParam<const char*> {};

TEST_P(CavePreset, SpawnsInAChamberThatLeadsALongWayOn) {
    for (int seed = -2; seed < 18; ++seed) {
        TestWorld test(load_recipe(GetParam(), seed));
        const Player player(test.world);
        EXPECT_TRUE(is_grounded(test.world, player.body) && !is_embedded(test.world, player.body))
            << seed;
        const VoxelPos feet = voxel_at(player.body.feet);
        const std::vector<std::int64_t> near =
            count_voxels(test.world, {feet.moved(-5, 1, -5), feet.moved(5, 3, 5)});
        EXPECT_GT(near[static_cast<int>(empty_material(test.world.recipe(), feet.y))], 300) << seed;
        EXPECT_GE(furthest_way_on(test.world, feet, is_swimming(test.world, player.body), 400), 400)
            << seed;
    }
}

INSTANTIATE_TEST_SUITE_P(Presets, CavePreset, testing::Values("ice-cave", "sea-cave"));

TEST(Slice, ShowsACutTheRightWayUp) {
    const TestWorld test(recipe_from(rock_where("x - y")));
    const Image cut = draw_slice(test.world, {{-20, -10, -3}, {19, 9, 3}}, 2);
    ASSERT_EQ(std::pair(cut.width, cut.height), std::pair(40, 20));
    for (int i = 0; i < 800; ++i) ASSERT_EQ(cut.pixels[i].r > 60, i % 40 - 20 > 9 - i / 40);
    EXPECT_GT(cut.at(31, 0).r, cut.at(39, 19).r);
}

TEST(Tutorial, EveryRecipeGivesAWorldToWalkIn) {
    int steps = 0;
    const std::string page = contents(KARST_SOURCE "/docs/tutorial.md");
    for (const auto& file :
         std::filesystem::directory_iterator(KARST_SOURCE "/examples/tutorial")) {
        SCOPED_TRACE(file.path());
        TestWorld test(load_recipe(file.path().string()));
        Player player(test.world);
        const Vec3 start = player.body.feet;
        player.advance({{player.look.forward().x, player.look.forward().z}}, 2);
        EXPECT_GT(glm::distance(player.body.feet, start), 4);
        EXPECT_FALSE(is_embedded(test.world, player.body));
        EXPECT_THAT(page, HasSubstr(file.path().filename().string()));
        ++steps;
    }
    EXPECT_EQ(steps, 7);
}

TEST(Manual, EveryLineOfRecipeInTheTutorialIsInAnExample) {
    std::string examples;
    for (const auto& file : std::filesystem::directory_iterator(KARST_SOURCE "/examples/tutorial"))
        examples += contents(file.path());
    std::istringstream page(contents(KARST_SOURCE "/docs/tutorial.md"));
    bool in_recipe = false;
    for (std::string line; std::getline(page, line);) {
        if (line.starts_with("```")) {
            in_recipe = line == "```toml";
        } else if (in_recipe) {
            EXPECT_THAT(examples, HasSubstr(line + "\n"));
        }
    }
}

}  // namespace
}  // namespace karst
