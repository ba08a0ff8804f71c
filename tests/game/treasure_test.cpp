#include <nlohmann/json.hpp>
#include <queue>

#include "app/game.hpp"
#include "game/spawn.hpp"
#include "support/support.hpp"
#include "world/queries.hpp"

namespace karst {
namespace {

std::vector<VoxelPos> voxels_in(const std::vector<Treasure>& treasures) {
    std::vector<VoxelPos> voxels;
    for (const Treasure& treasure : treasures) voxels.push_back(treasure.voxel);
    return voxels;
}

TEST(Treasure, LiesWhereTheRecipeSaysWhateverIsDugOrAskedFirst) {
    const std::string ground = stone_where("6 * perlin(x / 30, z / 30) - y");
    TestWorld test(
        recipe_from(ground + "[[treasure]]\nspacing = 16\nwhere = 'x > 0'\n[[treasure]]\nspacing = "
                             "16\nburied = 3\ncolor = '#000001'"));
    const std::vector<Treasure> all = TreasureMap(test.world).within({}, 80);
    int buried = 0;
    for (const auto& [p, color] : all) {
        const int cover = color.b == 1 ? 4 : 0;
        buried += cover / 4;
        EXPECT_TRUE(cover > 0 || p.x >= 0);
        EXPECT_TRUE(test.world.at(p.along(1, cover)) == Material::air &&
                    test.world.at(p.along(1, cover - 1)) != Material::air);
    }
    EXPECT_TRUE(buried > 40 && std::ssize(all) - buried > 20);

    TestWorld plain(recipe_from(ground));
    EXPECT_EQ(hash_voxels(test.world, VoxelBox{}.grown(40)),
              hash_voxels(plain.world, VoxelBox{}.grown(40)));
    test.fill({-90, -20, -90}, {90, 20, 90}, "air");
    TreasureMap later(test.world);
    EXPECT_EQ(later.within(all[7].centre(), 0.1).size(), 1);
    EXPECT_EQ(voxels_in(later.within({}, 80)), voxels_in(all));
    EXPECT_FALSE(later.within({1e9, 0, -1e9}, 60).empty());
    EXPECT_THAT(refusal([&] { (void)recipe_from(ground + "[[treasure]]\nspacing = 2"); }),
                HasSubstr("from 8 to 256"));
}

TEST(Treasure, ASearchThatStopsAfterEachChunkFindsTheSame) {
    const std::string recipe =
        stone_where("6 * perlin(x / 30, z / 30) - y") + "[[treasure]]\nspacing = 64";
    ThreadPool jobs{ThreadPool::Cooperative{}};
    const World world(recipe_from(recipe), jobs);
    TreasureMap map(world);
    std::vector<Treasure> found;
    const int attempts = attempts_to([&] { found = map.within({}, 80); });
    EXPECT_GT(attempts, world.chunks().loads());
    const TestWorld whole(recipe_from(recipe));
    EXPECT_FALSE(found.empty());
    EXPECT_EQ(voxels_in(found), voxels_in(TreasureMap(whole.world).within({}, 80)));
}

/// The fewest seconds in which the game's own physics takes a body from the spawn to each of the
/// treasures, or to the ground over a buried one. It gives up after a minute.
std::vector<double> seconds_to_reach(World& world, const std::vector<Treasure>& treasures) {
    constexpr int steps_a_move = 40;
    std::vector<double> seconds;
    for (const Treasure& treasure : treasures) {
        VoxelPos goal = treasure.voxel;
        while (world.materials().is_full(world.at(goal))) ++goal.y;
        using Trial = std::tuple<double, double, std::size_t>;
        std::vector<Body> bodies = {{.feet = find_spawn(world).feet}};
        std::priority_queue<Trial, std::vector<Trial>, std::greater<>> open;
        Finds seen;
        seconds.push_back(1e9);
        for (open.emplace(0, 0, 0);
             !open.empty() && bodies.size() < 6000 && seconds.back() == 1e9;) {
            const auto [guess, spent, index] = open.top();
            open.pop();
            for (int direction = 0; direction < 12 && spent < 60; ++direction) {
                Body body = bodies[index];
                const Vec3 along = YawPitch{90.0 * direction}.forward();
                for (int i = 0; i < steps_a_move; ++i) {
                    step(world, body,
                         {.along = {along.x, along.z},
                          .jump = direction / 4 == 1,
                          .descend = direction / 4 == 2});
                    if (touches(body, goal)) seconds.back() = spent;
                }
                if (!seen.insert(voxel_at(body.feet)).second) continue;
                const double then = spent + steps_a_move * Body::step_seconds;
                open.emplace(then + glm::distance(body.feet, corner_of(goal)), then, bodies.size());
                bodies.push_back(body);
            }
        }
    }
    return seconds;
}

class PresetTreasure : public testing::TestWithParam<const char*> {};

TEST_P(PresetTreasure, TheNearestOfEachKindIsWithinAMinutesWalk) {
    TestWorld test(load_recipe(GetParam()));
    const Vec3 spawn = find_spawn(test.world).feet;
    const std::vector<Treasure> near = TreasureMap(test.world).within(spawn, detector_range);
    std::vector<Treasure> firsts;
    for (const TreasureKind& treasure_kind : test.world.recipe().treasure_kinds) {
        // On the spawn's own level, if there are several.
        const auto first = std::ranges::find_if(near, [&](const Treasure& t) {
            return t.color == treasure_kind.color && std::abs(t.voxel.y - spawn.y) < 8;
        });
        ASSERT_NE(first, near.end());
        firsts.push_back(*first);
    }
    EXPECT_GT(glm::distance(near[0].centre(), spawn), 6);
    EXPECT_THAT(seconds_to_reach(test.world, firsts),
                AllOf(testing::SizeIs(2), testing::Each(testing::Lt(60))));
}

INSTANTIATE_TEST_SUITE_P(Caves, PresetTreasure, testing::Values("dungeon", "ice-cave", "sea-cave"));

TEST(Treasure, OnlyATickCollectsItInAScriptAndThenForGood) {
    const TempFolder folder;
    WorldFile::create(folder / "w.karst",
                      recipe_from(stone_where("-y") + "[[treasure]]\nburied = 1").source);
    ThreadPool jobs(2);
    nlohmann::json at;
    for (const int before : {0, 1}) {
        World world(folder / "w.karst", Access::write, jobs);
        Console console(world);
        const auto run = [&](const std::string& line) {
            return nlohmann::json::parse(console.run(line, {}).value());
        };
        EXPECT_EQ(run("treasure")["found"], before);
        EXPECT_NE(run("treasure")["near"].at(0), at);
        at = run("treasure")["near"][0];
        EXPECT_EQ(at[1], -2);
        const VoxelPos p{at[0], at[1], at[2]};
        console.player().teleport(corner_of(p) + Vec3(0.5, 2, 0.5));
        EXPECT_EQ(run("tick 1")["found"], before);
        world.apply({VoxelBox{p.along(1, 1), p.along(1, 1)}, Material::air});
        run("walk 0 0 1");
        EXPECT_EQ(run("treasure")["found"], before);
        EXPECT_EQ(run("tick 0.1")["found"], before + 1);
        run("undo");
        EXPECT_EQ(run("tick 0.1")["found"], before + 1);
    }
}

TEST(Treasure, TheDetectorQuickensAndTheGoalIsCelebrated) {
    TestWorld test(
        recipe_from(stone_where("-y") + "[hunt]\ngoal = 1\n[[treasure]]\nspacing = 256"));
    const Vec3 chest = TreasureMap(test.world).within({}, 400).at(0).centre() - Vec3(0, 0.5, 0);

    Game game(test.world, {.view = 1});
    std::map<Sound, int> heard;
    int buzzes = 0;
    const auto play = [&](Vec3 from, const Movement& movement) {
        game.player().teleport(from);
        EXPECT_TRUE(eventually(
            [&] { return (void)game.advance(Movement{}, 0), game.hunt().signal().has_value(); }));
        (void)game.sounds().take_cues();
        heard.clear();
        buzzes = 0;
        for (int i = 0; i < 500; ++i) {
            test.await_terrain(game.player().body.voxels());
            (void)game.advance(movement, 0.01);
            for (const Cue& cue : game.sounds().take_cues()) ++heard[cue.sound];
            buzzes += game.hunt().buzz() ? 1 : 0;
        }
        return heard[Sound::pulse];
    };
    const int far = play(chest + Vec3(30, 0, 0), {}), near = play(chest + Vec3(3, 0, 0), {});
    EXPECT_TRUE(far >= 3 && near > 4 * far && buzzes == near && heard[Sound::step] == 0)
        << far << " " << near;
    EXPECT_EQ(game.frame(70, 1).lights.size(), 1);

    play(chest + Vec3(10, 0, 0), {.along = {-1, 0}});
    EXPECT_TRUE(heard[Sound::chime] == 1 && heard[Sound::fanfare] == 1 && heard[Sound::step] > 10);
    EXPECT_TRUE(game.hunt().is_celebrating() && game.frame(70, 1).box_instances.size() > 100);
    EXPECT_EQ(game.hunt().score(), "1 of 1");
}

}  // namespace
}  // namespace karst
