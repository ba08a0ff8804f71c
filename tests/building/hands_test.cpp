#include "app/game.hpp"
#include "native/world_list.hpp"
#include "support/site.hpp"
#include "world/names.hpp"
#include "world/world_copy.hpp"

namespace karst {
namespace {

class Hands : public testing::Test {
protected:
    Hands() { game.player().body.flying = true; }

    /// Until the tools have finished.
    void settle() {
        EXPECT_TRUE(eventually([&] { return site.world.chunks().prefetch(ChunkBox{}.grown(1)); }));
        EXPECT_TRUE(eventually([&] {
            (void)game.advance({}, 0.01);
            return !game.tools().builder().is_busy();
        }));
    }
    void look(Vec3 from, Vec3 at) {
        game.player().teleport(from - Vec3(0, Body::eye_height, 0));
        game.player().look = YawPitch::along(at - from);
        settle();
    }
    void press(Action action) {
        game.act(action);
        game.tools().release();
        settle();
    }
    void place(const char* name, Vec3 from, Vec3 at) {
        game.tools().hotbar().put(name);
        look(from, at);
        press(Action::place);
    }

    Site site;
    Game game{site.world, {.view = 1}};
};

TEST_F(Hands, BlocksFaceAsTheyWerePlaced) {
    site.run("fill 0 0 -1 9 4 -1 brick;fill 0 4 0 9 4 1 brick");
    place("oak_stairs", {-2.5, 2, 5.5}, {0.5, 0, 5.5});
    EXPECT_EQ(site.at(0, 0, 5), "oak_stairs[facing=east,half=bottom,shape=straight]");
    place("oak_stairs", {0.5, 2, 3}, {0.5, 1.8, 0});
    EXPECT_EQ(site.at(0, 1, 0), "oak_stairs[facing=north,half=top,shape=straight]");
    place("oak_log", {2.5, 2, 3}, {2.5, 1.5, 0});
    place("ladder", {3.5, 2, 3}, {3.5, 1.5, 0});
    place("lantern", {4.5, 2, 3}, {4.5, 4, 1.5});
    EXPECT_EQ(site.at(2, 1, 0) + site.at(3, 1, 0) + site.at(4, 3, 1),
              "oak_log[axis=z]ladder[facing=south]lantern[hanging=true]");
    place("wall_torch", {6.5, 2, 8}, {6.5, 0, 5.5});
    EXPECT_EQ(site.at(6, 0, 5), "air") << "nothing there holds it";
    for (const char* type : {"bottom", "double"}) {
        place("oak_slab", {6.5, 3, 6}, {6.5, 0, 5.5});
        EXPECT_EQ(site.state({6, 0, 5}, "type"), type);
    }
    site.run("set 8 0 5 poppy");
    place("brick", {8.5, 2, 8}, {8.5, 0.5, 5.5});
    EXPECT_EQ(site.at(8, 0, 5), "brick");
}

TEST_F(Hands, DoorsPairUpAndOpenUnlessThePlayerSneaks) {
    for (const double x : {0.5, 1.5}) place("oak_door", {x, 2, 4}, {x, 0, 0.5});
    EXPECT_EQ(site.state({0, 1, 0}, "hinge") + site.state({1, 1, 0}, "hinge"), "leftright");
    game.tools().hotbar().put("brick");
    look({0.5, 2, 4}, {0.1, 1.5, 0.9});
    game.act(Action::place);
    for (int i = 0; i < 50; ++i) {
        (void)game.advance({}, 0.02);
        game.tools().hold(Action::place);
    }
    EXPECT_EQ(site.state({0, 0, 0}, "open"), "true") << "holding the button opens it once";
    look({1.5, 2, 4}, {1.5, 1.5, 0.9});
    (void)game.advance({.descend = true}, 0.001);
    game.act(Action::place);
    EXPECT_EQ(site.at(1, 1, 1) + site.state({1, 0, 0}, "open"), "brickfalse");
}

TEST_F(Hands, TheHotbarStaysPutAndIsKeptWithTheWorld) {
    Hotbar& hotbar = game.tools().hotbar();
    press(Action::slot_4);
    hotbar.put("thatch");
    const auto slots = hotbar.slots();
    for (int i = 0; i < 20; ++i) press(Action::next_slot);
    EXPECT_EQ(hotbar.slots(), slots);
    EXPECT_EQ(hotbar.slot(), 5);
    site.run("set 0 0 0 thatch;set 2 0 0 slate_roof_stairs[facing=west]");
    look({0.5, 3, 0.5}, {0.5, 0, 0.6});
    press(Action::pick);
    EXPECT_EQ(hotbar.slot(), 3);
    look({2.5, 3, 0.5}, {2.5, 0, 0.6});
    press(Action::pick);
    EXPECT_EQ(hotbar.slots()[3], "slate_roof_stairs");

    const TempFolder folder;
    (void)save_as(site.world, folder / "w.karst");
    World again(folder / "w.karst", Access::write, site.jobs);
    const Hotbar kept(again, game.messages(), true);
    EXPECT_EQ(std::pair(kept.slots(), kept.slot()), std::pair(hotbar.slots(), 3));
}

TEST_F(Hands, AWallIsDraggedSelectedCopiedTurnedAndPastedAStepEach) {
    const Vec3 eye(3, 9, 12);
    game.tools().hotbar().put("brick");
    game.tools().take(Tool::wall);
    look(eye, {0.5, 0, 0.5});
    game.act(Action::place);
    look(eye, {5.5, 0, 0.5});
    const std::size_t boxes = game.frame(70, 1).box_instances.size();
    EXPECT_GE(boxes, 24) << "the ghost";
    EXPECT_EQ(site.run("count 0 0 0 5 3 0"), R"({"air":24})");
    game.tools().release();
    settle();
    EXPECT_EQ(site.run("count 0 0 0 5 4 0"), R"({"air":6,"brick":24})");

    game.tools().take(Tool::select);
    for (const Vec3 corner : {Vec3(0.5, 0.5, 1), Vec3(5.5, 3.5, 1)}) {
        look(eye, corner);
        press(Action::place);
    }
    EXPECT_EQ(game.tools().builder().selection(), (VoxelBox{{}, {5, 3, 0}}));
    game.tools().hotbar().put("plaster");
    press(Action::replace);
    press(Action::copy);
    press(Action::turn);
    look(eye, {10.5, 0, 5.5});
    press(Action::place);
    EXPECT_EQ(site.run("count 10 0 3 10 3 8"), R"({"plaster":24})");
    for (const char* left :
         {R"({"air":372,"plaster":24})", R"({"air":372,"brick":24})", R"({"air":396})"}) {
        press(Action::undo);
        EXPECT_EQ(site.run("count 0 0 0 10 3 8"), left);
    }
}

TEST_F(Hands, AnUndoInTheFrameOfAPasteTakesBackThatPaste) {
    site.run("set 0 0 0 brick");
    (void)game.console().run("copy 0 0 0 0 0 0", {});
    press(Action::paste);
    look({5.5, 3, 5.5}, {5.5, 0, 3.5});
    game.act(Action::place);
    press(Action::undo);
    EXPECT_EQ(site.run("count 0 0 0 9 0 9"), R"({"air":99,"brick":1})");
    EXPECT_EQ(site.at(0, 0, 0), "brick");
    press(Action::redo);
    EXPECT_EQ(site.at(5, 0, 3), "brick");
}

TEST_F(Hands, ATrackedHandReachesToPlaceAndTwistsACopy) {
    site.run("set 0 1 -1 brick");
    look({0.5, 1.62, 3}, {0.5, 1.62, 0});
    game.player().pointer = Pose::looking({1.1, 1.5, -0.5}, {0, 60});
    press(Action::place);
    EXPECT_EQ(site.at(1, 1, -1), "stone");

    (void)game.console().run("copy 0 1 -1 1 1 -1", {});
    press(Action::paste);
    const Pose hand = Pose::looking({5.5, 3, 5.5}, {0, -80});
    game.player().pointer = hand;
    game.act(Action::dig);
    game.player().pointer = {hand.position + Vec3(0, 2.5, 0),
                             hand.rotation * glm::angleAxis(-0.7, Vec3(0, 0, 1))};
    settle();
    game.tools().release();
    press(Action::place);
    EXPECT_EQ(site.at(5, 2, 4) + site.at(5, 2, 5), "brickstone");
}

TEST_F(Hands, TheMapShowsOnlyWhatWasSeenAndCutsAway) {
    site.run("fill -9 -20 -9 9 -18 9 air;fill 20 0 0 29 0 9 red");
    look({0, 2, 0}, {0, 2, 1});
    const auto pixel = [&](const MapView& view, Vec3 point) {
        Image picture;
        game.chart().refresh();
        EXPECT_TRUE(eventually([&] {
            if (const Image* latest = game.chart().draw(view)) picture = *latest;
            return game.chart().is_complete();
        }));
        const glm::ivec2 at = view.place_of(point) * 512.0;
        return picture.at(at.x, at.y);
    };
    for (const int zoom : {1, 3}) {
        const Color roof = pixel({.zoom = zoom}, {26, 0, 6});
        EXPECT_GT(roof.r, 2 * roof.g);
    }
    EXPECT_EQ(pixel({.zoom = 3}, {600, 0, 0}).a, 0);
    look({600, 2, 0}, {600, 2, 1});
    EXPECT_EQ(pixel({.zoom = 3}, {600, 0, 0}).a, 255);
    EXPECT_GT(pixel({.cut = -19}, {}).g, 3 * pixel({.cut = -19}, {15, 0, 0}).g);

    Chart again(site.world);
    EXPECT_TRUE(again.draw({.centre = {600, 0}}) != nullptr && !again.is_complete())
        << "it has that to draw";
}

TEST_F(Hands, HintsGoAsTheyAreFollowed) {
    const auto hint = [&] { return game.hints().text(Hints::Hands::keys, default_bindings()); };
    EXPECT_THAT(hint(), HasSubstr("W walks"));
    press(Action::dig);
    for (int i = 0; i < 8; ++i) (void)game.advance({.along = {1, 0}}, 0.1);
    EXPECT_THAT(hint(), HasSubstr("Mouse right builds"));
    for (const Action action : {Action::place, Action::map, Action::palette}) press(action);
    EXPECT_TRUE(game.hints().is_over());
}

TEST(WorldList, RenamesAndDeletesWithAWayBackAndNeverReplaces) {
    const TempFolder folder;
    const Path here = folder / "", first = unused_world_path(here, "mine");
    (void)create_world(first.string(), "flat", 1);
    const Path second = unused_world_path(here, "mine");
    (void)create_world(second.string(), "flat", 2);
    for (const char* name : {"mine 2", "../out", "", ".hidden", "a\nb"})
        EXPECT_NE(refusal([&] { rename_world(first, name); }), "") << name;
    ThreadPool jobs(1);
    {
        const World open(first, Access::write, jobs);
        EXPECT_THROW(rename_world(first, "other"), Error);
    }
    rename_world(first, "Höhle");
    move_world(second, unused_world_path(bin_of(here), "mine 2"));
    ASSERT_EQ(list_worlds(here).size(), 1);
    EXPECT_EQ(list_worlds(here)[0].name(), "Höhle");
    move_world(list_worlds(bin_of(here)).at(0).path, second);
    EXPECT_EQ(World(second, Access::read, jobs).recipe().source.seed, 2);
}

}  // namespace
}  // namespace karst
