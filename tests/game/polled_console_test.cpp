// The console as a frame runs it. With no threads, the workers' part is done only between polls.
#include "app/game.hpp"
#include "support/site.hpp"

namespace karst {
namespace {

class PolledConsole : public testing::Test {
protected:
    std::optional<std::string> poll(const Console::PendingAnswer& pending) {
        const auto loads = world.chunks().loads();
        std::optional<std::string> answer = pending(false);
        EXPECT_EQ(world.chunks().loads(), loads);
        return answer;
    }
    std::string finish(const Console::PendingAnswer& pending) {
        std::optional<std::string> answer;
        for (int polls = 0; polls < 100'000 && !(answer = poll(pending)); ++polls)
            jobs.run_slice(1);
        return answer.value_or("no answer");
    }
    Console::PendingAnswer start(const std::string& line) {
        const auto loads = world.chunks().loads();
        Console::PendingAnswer pending = console.start(line, {}, Answer::polled);
        EXPECT_EQ(world.chunks().loads(), loads);
        return pending;
    }

    const std::string recipe = stone_where("ground - y") +
                               "[fields]\nground = 0\n[[biomes]]\nname = 'plain'\ncolor = "
                               "'#808080'\n[materials.water]\nshape = 'liquid'\n";
    TempFolder folder;
    ThreadPool jobs{ThreadPool::Cooperative{}};
    World world{recipe_from(recipe), jobs};
    Console console{world};
    Site twin{recipe};
};

TEST_F(PolledConsole, LeavesTerrainToTheWorkersAndAnswersAsAScriptIsAnswered) {
    (void)console.player();
    for (const std::string_view line :
         split("get 900 0 0;count 1000 -9 0 1100 9 9;hash 1200 -9 0 1300 9 9;light 1400 5 0;"
               "ray 1500 9 0 0 -1 0 20;surface 0 0;field ground 0 0 0;locate plain;"
               "set 1600 0 0 oak_door;fill 1700 -9 0 1799 9 99 brick;use 1900 0 0;"
               "copy 1690 -9 -40 1710 9 40;paste clipboard 2000 0 0 turn 90;undo;redo;"
               "tp 2200.5 9 0.5;walk 1 0 30;treasure;home;set 2600 9 0 water;tick 20",
               ";")) {
        SCOPED_TRACE(line);
        const Console::PendingAnswer pending = start(std::string(line));
        EXPECT_EQ(poll(pending), std::nullopt);
        EXPECT_EQ(finish(pending), twin.run(std::string(line)));
    }
    const std::string all = "hash 1590 -9 -50 2630 12 110";
    EXPECT_EQ(finish(start(all)), twin.run(all));
}

TEST_F(PolledConsole, LongCommandsGiveWayAfterEachChunkAndAnswerTheSame) {
    (void)console.player();
    for (const std::string_view line :
         split("count 1000 -9 0 1100 9 99;hash 1200 -9 0 1300 9 99;light 1400 5 0;"
               "fill 1700 -2 0 1799 1 99 oak_fence;sphere 1750 0 50 40 air;"
               "copy 1640 -9 -40 1760 9 40;paste clipboard 2000 0 0 turn 90;undo;undo;redo;"
               "hash 1600 -50 -50 2130 50 130;ray 3000 9 0 1 -0.01 0 2000",
               ";")) {
        SCOPED_TRACE(line);
        const Console::PendingAnswer pending = start(std::string(line));
        std::optional<std::string> answer;
        int slices = 0;
        for (; slices < 100'000 && !(answer = poll(pending)); ++slices) {
            const std::uint64_t loads = world.chunks().loads();
            jobs.run_slice(0);
            // Later attempts get more time.
            if (slices < 200) {
                ASSERT_LE(world.chunks().loads() - loads, 1U);
            }
        }
        EXPECT_GT(slices, 8);
        EXPECT_EQ(answer, twin.run(std::string(line)));
    }
}

TEST_F(PolledConsole, ASearchInSlicesFindsWhatOneAtAStretchDoes) {
    const Recipe land = load_recipe("karst");
    World sliced(land, jobs);
    Console asked(sliced);
    TestWorld whole(land);
    const Console::PendingAnswer pending = asked.start("locate ruins", {}, Answer::polled);
    std::optional<std::string> answer;
    int slices = 0;
    for (; slices < 100'000 && !(answer = pending(false)); ++slices) jobs.run_slice(0);
    EXPECT_GT(slices, 8);
    EXPECT_EQ(answer, Console(whole.world).run("locate ruins", {}));
    EXPECT_THAT(answer.value_or(""), HasSubstr("["));
}

TEST_F(PolledConsole, ACopyOfTheWorldHasTheEditsThatOvertookIt) {
    (void)console.run("fill 0 0 0 40 0 0 brick", {});
    const Console::PendingAnswer pending = start("save " + folder / "copy.karst");
    ASSERT_EQ(poll(pending), std::nullopt);
    jobs.run_slice(1);
    (void)console.run("fill 20 0 0 70 0 0 dark_planks", {});
    EXPECT_THAT(finish(pending), HasSubstr("\"saved\":true"));

    World copy(folder / "copy.karst", Access::read, jobs);
    EXPECT_EQ(Console(copy).run("count 0 0 0 70 0 0", {}), R"({"brick":20,"dark_planks":51})");
}

TEST_F(PolledConsole, SavesTheClipboardAndSaysSoThoughTheRecipeChanges) {
    (void)console.run("copy 0 -1 0 1 -1 1", {});
    const Console::PendingAnswer pending = start("save " + folder / "slab.vox");
    ASSERT_EQ(poll(pending), std::nullopt);
    jobs.run_slice(1);
    console.expect_new_recipe();
    EXPECT_THAT(finish(pending), HasSubstr("\"saved\":true"));
    EXPECT_EQ(finish(start("paste " + folder / "slab.vox" + " 0 9 0")), R"({"changed":4})");
}

TEST_F(PolledConsole, AnUndoThatAnEditOvertakesTakesNothingBack) {
    (void)console.run("set 0 0 0 brick", {});
    const Console::PendingAnswer pending = start("undo");
    (void)console.run("set 1 0 0 brick", {});
    EXPECT_THAT(refusal([&] { finish(pending); }), HasSubstr("another edit was made"));
    EXPECT_EQ(console.run("count 0 0 0 1 0 0", {}), R"({"brick":2})");
}

TEST(PolledCommands, AWalkInAGameEndsWhereAScriptsDoes) {
    Site site, twin;
    Game game(site.world, {.view = 32});
    const std::string line = "walk 1 0.3 40.2 jump";
    const Console::PendingAnswer pending = game.console().start(line, {}, Answer::polled);
    std::optional<std::string> answer;
    ASSERT_TRUE(eventually([&] {
        answer = pending(false);
        (void)game.advance({}, 0.05);
        return answer.has_value();
    }));
    EXPECT_EQ(answer, twin.run(line));
}

TEST(PolledCommands, OtherJobsGetTheirTurnDuringALongOne) {
    Site site(stone_where("perlin(x / 9, y / 9, z / 9)"));
    const Console::PendingAnswer pending =
        site.console.start("count 0 0 0 2000 2000 2000", {}, Answer::polled);
    ASSERT_EQ(pending(false), std::nullopt);
    ASSERT_TRUE(eventually([&] { return site.world.chunks().loads() > 10; }));
    site.await_terrain(VoxelBox{}.moved({-500, 0, 0}));
    EXPECT_LT(site.world.chunks().loads(), 100'000);
}

TEST(PolledCommands, ANewRecipeEndsThemWithoutWaitingForTheirWork) {
    Site site(stone_where("perlin(x / 9, y / 9, z / 9)"));
    for (const char* line : {"count 0 0 0 2000 2000 2000", "fill 0 0 0 700 700 700 brick"}) {
        const auto loads = site.world.chunks().loads();
        const Console::PendingAnswer pending = site.console.start(line, {}, Answer::polled);
        ASSERT_EQ(pending(false), std::nullopt);
        ASSERT_TRUE(eventually([&] { return site.world.chunks().loads() > loads; }));
        site.console.expect_new_recipe();
        site.world.change_recipe(recipe_from(stone_where("perlin(x / 7, y / 7, z / 7)")));
        EXPECT_LT(site.world.chunks().loads(), loads + 10'000) << line;
        EXPECT_THAT(refusal([&] { pending(false); }), HasSubstr("the recipe changed")) << line;
    }
}

}  // namespace
}  // namespace karst
