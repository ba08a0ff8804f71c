#include "game/console.hpp"
#include "support/support.hpp"

namespace karst {
namespace {

TEST(Undo, SaysWhenItsLimitHasCostAnEditAndWhenItHasReachedThatLimit) {
    TestWorld test(recipe_from(stone_where("perlin(x / 2, y / 2, z / 2)")),
                   {.history_bytes = 1 << 20});
    Console console(test.world);
    const auto run = [&](const char* line) { return console.run(line, {}).value(); };
    EXPECT_EQ(run("undo"), R"({"changed":0})");
    EXPECT_EQ(run("set 0 -9 0 brick"), R"({"changed":1})");
    EXPECT_THAT(test.world.warnings().take(), testing::IsEmpty());

    EXPECT_THAT(
        run("fill 0 0 0 127 127 127 brick"),
        HasSubstr(R"("warning":"this edit can be undone only until the next one, and no earlier)"));
    EXPECT_THAT(run("set 0 -8 0 brick"), HasSubstr("the oldest edit can no longer be undone"));
    EXPECT_EQ(run("undo"), R"({"changed":1})");
    EXPECT_EQ(
        run("undo"),
        R"({"changed":0,"warning":"earlier edits cannot be undone, as undo keeps only the latest 1 MiB of changes"})");
    EXPECT_EQ(test.world.warnings().take().size(), 3U);
}

TEST(History, AStepThatIsSharedStaysAsItWasWhileItsStrokeGoesOn) {
    const auto step_in = [](int x) {
        ChunkDiff diff{{x, 0, 0}};
        diff.note(0, {}, {static_cast<Material>(1)}, {}, {});
        return History::Step{diff};
    };
    History history(1 << 20);
    history.record(step_in(0), 1);
    const auto shared = history.peek(History::Direction::undo)->share();
    history.record(step_in(1), 1);
    EXPECT_EQ(voxels_changed(history.peek(History::Direction::undo)->step()), 2);
    ASSERT_EQ(shared->size(), 1);
    EXPECT_EQ(shared->front().runs.size(), 1);
}

}  // namespace
}  // namespace karst
