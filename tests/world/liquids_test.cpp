#include "game/console.hpp"
#include "net/party.hpp"
#include "world/queries.hpp"

namespace karst {
namespace {

constexpr const char* liquids = R"(
[materials.water]
shape = "liquid"
[materials.lava]
shape = "liquid"
emit = [20, 10, 0]
[materials.fern]
shape = "plant"
[materials.torch]
shape = "plant"
emit = [20, 20, 20]
)";
constexpr VoxelBox yard = VoxelBox{}.grown(48);

std::string dry(const std::string& density) { return stone_where(density) + liquids; }
/// Land up to y = 2 east of x = 0, and a sea up to y = -1 west of it.
std::string coast() {
    return "[terrain]\nmaterial = 'stone'\ndensity = 'if(x > 0, 3, -8) - y'\nflood = { y = -1, "
           "material = 'water' }\n[materials.stone]" +
           std::string(liquids);
}

std::int64_t count_of(const World& world, const char* name, const VoxelBox& box = yard) {
    return count_voxels(world, box)[static_cast<std::size_t>(world.materials().require(name, {}))];
}

void dig_at_random(World& world, Random& random) {
    const Vec3 centre(random.real(-9, 9), random.real(-6, 8), random.real(-9, 9));
    const char* name = std::array{"air", "air", "stone", "water", "lava"}[random.integer(0, 4)];
    const Material material = world.materials().require(name, {});
    world.apply({Sphere{centre, world.materials().is_liquid(material) ? 0.9 : random.real(1, 4)},
                 material});
}

TEST(Liquids, SpreadAsFarAsTheRecipeSaysAndDryWhenCutOff) {
    TestWorld test(recipe_from(dry("-y")));
    test.fill({3, 0, 3}, {3, 0, 3}, "water");
    test.fill({20, 0, 0}, {20, 0, 0}, "lava");
    test.world.authority().flow(0.2);
    EXPECT_EQ(count_of(test.world, "water"), 5);
    EXPECT_EQ(count_of(test.world, "lava"), 1);
    test.world.authority().flow(10);
    EXPECT_EQ(count_of(test.world, "water"), 2 * 7 * 8 + 1);
    EXPECT_EQ(count_of(test.world, "lava"), 2 * 3 * 4 + 1);
    EXPECT_GT(test.world.lighting().at({23, 1, 0})[0], 18);
    EXPECT_TRUE(test.world.simulation().is_at_rest());
    EXPECT_EQ(Console(test.world).run("get 3 0 0", {}), R"({"material":"water","stain":null})");

    test.fill({3, 0, 3}, {3, 0, 3}, "stone");
    test.fill({20, 0, 0}, {20, 0, 0}, "air");
    test.world.authority().flow(20);
    EXPECT_EQ(count_of(test.world, "water") + count_of(test.world, "lava"), 0);
}

TEST(Liquids, WashAwayPlantsButNotTorchesAndBecomeSourcesWherePut) {
    TestWorld test(recipe_from(dry("-y")));
    test.fill({1, 0, 0}, {1, 0, 0}, "fern");
    test.fill({-1, 0, 0}, {-1, 0, 0}, "torch");
    test.fill({0, 0, 0}, {0, 0, 0}, "water");
    test.world.authority().flow(5);
    EXPECT_EQ(count_of(test.world, "fern"), 0);
    EXPECT_EQ(count_of(test.world, "torch"), 1);
    EXPECT_EQ(test.fill({0, 0, 5}, {0, 0, 5}, "water"), 1);
    test.fill({0, 0, 0}, {0, 0, 0}, "air");
    test.world.authority().flow(10);
    EXPECT_EQ(count_of(test.world, "water", {{0, 0, 5}, {0, 0, 20}}), 8);
}

TEST(Liquids, TheSeaFillsWhatIsDugToItsLevelAndLeavesWhenDammed) {
    TestWorld test(recipe_from(coast()));
    const VoxelBox pit{{10, -6, -4}, {18, 2, 4}};
    test.fill(pit.min, pit.max, "air");
    test.world.authority().flow(10);
    EXPECT_EQ(count_of(test.world, "water", pit), 0);
    test.fill({0, -1, 0}, {9, 2, 0}, "air");
    test.world.authority().flow(20);
    EXPECT_EQ(count_of(test.world, "water", pit), 9 * 9 * 6);
    test.fill({4, -1, 0}, {4, -1, 0}, "stone");
    test.world.authority().flow(30);
    EXPECT_EQ(count_of(test.world, "water", pit), 0);
    EXPECT_TRUE(test.world.simulation().is_at_rest());
}

TEST(Liquids, TheSeaClosesOverAHoleOfAnySize) {
    TestWorld test(recipe_from(coast()));
    const VoxelBox hole{{-120, -8, -40}, {-40, -1, 40}};
    const std::uint64_t before = hash_voxels(test.world, hole);
    test.fill(hole.min, hole.max, "air");
    test.world.authority().flow(60);
    EXPECT_EQ(hash_voxels(test.world, hole), before);
}

TEST(Liquids, ASeaAtRestCostsNothingAndAddsNothingToTheSave) {
    const TempFolder folder;
    WorldFile::create(folder / "sea.karst", recipe_from(coast()).source);
    const std::size_t size = contents(folder / "sea.karst").size();
    {
        ThreadPool jobs(1);
        World world(folder / "sea.karst", Access::write, jobs);
        world.authority().flow(3600);
        world.save();
        EXPECT_EQ(world.chunks().cached_bytes(), 0U);
        EXPECT_THAT(world.chunks().edited(), testing::IsEmpty());
        world.apply({Sphere{{1, 3, 0}, 1}, Material::air});
        world.authority().flow(1);
        EXPECT_TRUE(world.simulation().is_at_rest());
        EXPECT_EQ(world.chunks().revision(), 1U);
    }
    EXPECT_LE(contents(folder / "sea.karst").size(), size);
}

TEST(Liquids, EveryStateIsTheSameHoweverTimeIsBatchedAndAcrossReopening) {
    for (const std::string& recipe :
         {coast(), rock_where("3 * perlin(x / 6, z / 6) - y") + liquids}) {
        const TempFolder folder;
        WorldFile::create(folder / "w.karst", recipe_from(recipe).source);
        TestWorld whole(recipe_from(recipe));
        Random first(5), second(5), batches(6);
        for (int round = 0; round < 8; ++round) {
            ThreadPool jobs(1);
            World pieces(folder / "w.karst", Access::write, jobs);
            for (int i = 0; i < 4; ++i) {
                dig_at_random(whole.world, first);
                dig_at_random(pieces, second);
            }
            const int milliseconds = round < 7 ? 730 : 60'000;
            whole.world.authority().flow(milliseconds / 1000.0);
            for (int left = milliseconds, part = 0; left > 0; left -= part)
                pieces.authority().flow((part = batches.integer(1, std::min(left, 140))) / 1000.0);
            ASSERT_EQ(hash_voxels(pieces, yard), hash_voxels(whole.world, yard)) << round;
            EXPECT_EQ(pieces.simulation().is_at_rest(), round == 7);
            pieces.save();
        }
    }
}

TEST(Liquids, SettleWhereAPlainSearchFromTheSourcesSays) {
    TestWorld test(recipe_from(dry("5 * perlin(x / 7, y / 5, z / 7) + 2 * length(x, z) - 14 - y")));
    const World& world = test.world;
    const Material water = world.materials().require("water", {});
    const std::vector<VoxelPos> sources = {{0, 2, 0}, {-3, -2, 2}, {2, -4, -3}};
    for (const VoxelPos p : sources) test.fill(p, p, "water");

    const auto is_firm = [&](VoxelPos p) { return world.at(p) != Material::air; };
    std::unordered_map<VoxelPos, int, GridHash<VoxelPos>> steps_left;
    std::vector<std::pair<VoxelPos, int>> pending;
    for (const VoxelPos p : sources) pending.emplace_back(p, 8);
    while (!pending.empty()) {
        const auto [p, left] = pending.back();
        pending.pop_back();
        if (left == 0 || steps_left[p] >= left) continue;
        steps_left[p] = left;
        if (!is_firm(p.along(1, -1))) pending.emplace_back(p.along(1, -1), 8);
        for (const VoxelPos next : {p.along(0, 1), p.along(0, -1), p.along(2, 1), p.along(2, -1)}) {
            if ((is_firm(p) || is_firm(p.along(1, -1))) && !is_firm(next))
                pending.emplace_back(next, left - 1);
        }
    }
    test.world.authority().flow(60);
    EXPECT_GT(steps_left.size(), 60U);
    EXPECT_EQ(count_of(world, "water"), std::ssize(steps_left));
    for (const auto& entry : steps_left) ASSERT_EQ(world.at(entry.first), water);
}

TEST(Liquids, ComeToRestOverAVoidAndBesideAGeneratedWallOfWater) {
    TestWorld over_void(recipe_from(dry("-1")));
    over_void.fill({9, 0, 9}, {9, 0, 9}, "water");
    over_void.world.authority().flow(3600);
    EXPECT_TRUE(over_void.world.simulation().is_at_rest());
    EXPECT_EQ(count_of(over_void.world, "water", {{9, -999, 9}, {9, -1, 9}}), Current::max_fall);

    std::string wall = coast();
    wall.replace(wall.find("'water'"), 7, "'water', where = 'x < -20'");
    TestWorld test(recipe_from(wall));
    test.fill({-19, -8, 0}, {-19, -8, 0}, "stone");
    test.world.authority().flow(60);
    EXPECT_TRUE(test.world.simulation().is_at_rest());
    EXPECT_EQ(test.world.chunks().revision(), 1U);
}

TEST(Liquids, FindTheirWayAgainOnANewRecipe) {
    TestWorld test(recipe_from(coast()));
    const VoxelBox channel{{0, -1, 0}, {9, 2, 0}};
    test.fill(channel.min, channel.max, "air");
    test.world.authority().flow(9);
    test.world.change_recipe(recipe_from(stone_where("3 - y")));
    EXPECT_EQ(count_of(test.world, "air", channel), 40);
    test.world.change_recipe(recipe_from(coast()));
    test.world.authority().flow(9);
    EXPECT_EQ(count_of(test.world, "water", channel), 10);
}

TEST(Liquids, ATickMovesNoMoreChunksThanItsBudget) {
    TestWorld test(recipe_from(dry("-y")));
    test.fill({-150, 5, 0}, {150, 5, 0}, "water");
    int total = 0;
    for (int tick = 0; tick < 40; ++tick) {
        int moved = 0;
        test.world.simulation().flow(Liquids::tick_microseconds / 1e6, true,
                                     [&](ChunkPos) { ++moved; });
        EXPECT_LE(moved, Liquids::moves_a_tick);
        total += moved;
    }
    EXPECT_GT(total, 40);
}

TEST(Liquids, UndoingLeavesNoLiquidAndNoNewSourceBehind) {
    for (const auto ground : {stone_where, rock_where}) {
        TestWorld test(recipe_from(ground("-y") + liquids));
        const std::uint64_t untouched = hash_voxels(test.world, yard);
        test.fill({0, 0, 0}, {0, 0, 0}, "water");
        test.world.authority().flow(3);
        test.world.apply({Sphere{{3, -1, 0}, 2.2}, Material::air});
        test.world.authority().flow(3);
        test.fill({-2, 0, 0}, {-2, 0, 1}, "brick");
        test.world.authority().flow(3);
        for (int i = 0; i < 3; ++i) {
            EXPECT_GT(test.world.undo(), 0);
            test.world.authority().flow(i);
        }
        test.world.authority().flow(10);
        EXPECT_EQ(hash_voxels(test.world, yard), untouched);
    }
}

TEST(Liquids, FlowOnTheServerWhenAScriptSaysOrWhileAPlayerLooks) {
    Party party(dry("-y"));
    const auto script = party.join("script");
    fill(*script, {0, 0, 9}, {0, 0, 9}, "water");
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
    EXPECT_EQ(material_at(*script, {1, 0, 9}), "air");
    script->world().authority().wait(script->world().authority().flow(0.5));
    EXPECT_EQ(material_at(*script, {2, 0, 9}), "water");
    EXPECT_EQ(material_at(*script, {3, 0, 9}), "air");

    const auto player = party.join("player", 64);
    EXPECT_TRUE(eventually([&] {
        (void)player->update(0.1);
        return count_of(player->world(), "water") == 2 * 7 * 8 + 1;
    }));
    script->world().catch_up(yard);
    EXPECT_EQ(hash_voxels(script->world(), yard), hash_voxels(player->world(), yard));
    EXPECT_GT(party.join("late")->world().simulation().hour(), default_hour);
}

}  // namespace
}  // namespace karst
