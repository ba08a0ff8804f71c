#include "app/shot.hpp"
#include "app/vr/vr_panels.hpp"
#include "support/studio.hpp"
#include "view/quality.hpp"

namespace karst {
namespace {

/// A tracked player at (0.5, 0, 0.5), facing north.
struct Rig {
    explicit Rig(const std::string& recipe, bool designs = false)
        : test(recipe_from(recipe)),
          game(test.world, {.view = 1},
               designs ? std::optional(Designer(folder.write("r.toml", recipe), {},
                                                test.world.recipe().source))
                       : std::nullopt) {
        game.player().teleport({0.5, 0, 0.5});
        game.player().look = {};
        for (Hand& hand : tracking.hands) hand = {.aim = Pose{{0, 0.8, 0.2}}, .has_stick = true};
        run(0.3);
    }

    void run(double seconds = 0.01,
             VrPlayerController::Freedom freedom = VrPlayerController::Freedom::all) {
        for (int i = 0; i < std::lround(seconds * 100); ++i) {
            test.await_terrain(game.player().body.voxels());
            tracking.head = head;
            for (Eye& eye : tracking.eyes) eye.pose = head;
            (void)vr_player.advance(tracking, 0.01, freedom);
        }
    }
    /// In small steps, as a person does.
    void step_to(Vec3 position) {
        const Vec3 from = head.position;
        for (int i = 1; i <= 100; ++i) {
            head.position = glm::mix(from, position, i / 100.0);
            run();
        }
    }
    [[nodiscard]] Pose view() const { return vr_player.space().to_world(head); }
    Vec3& feet() { return game.player().body.feet; }

    TempFolder folder;
    TestWorld test;
    Game game;
    Settings settings;
    VrPlayerController vr_player{game, settings};
    Pose head{{0, 1.6, 0}};
    Tracking tracking;
    Hand &left = tracking.hands[0], &right = tracking.hands[1];
};

TEST(VrPlayerController, TurnsAboutTheHeadAndOnlyWhenAsked) {
    Rig rig(stone_where("max(-y, x - 2)"));
    rig.step_to({1.3, 1.6, 2});
    const Vec3 position = rig.view().position;
    rig.right.stick = {1, 0};
    rig.run(1);
    EXPECT_NEAR(rig.view().look().yaw, 45, 1e-6);
    EXPECT_LT(glm::distance(rig.view().position, position), 1e-3);
    rig.settings.vr_smooth_turn = true;
    rig.run(0.5);
    EXPECT_NEAR(rig.view().look().yaw, 105, 1e-6);
    EXPECT_GT(rig.vr_player.frame().vignette, 0.5);
    rig.right.stick = {};
    rig.left.stick = {1, 1};
    rig.right.lower_button = true;
    rig.run(2);
    EXPECT_NEAR(rig.view().look().yaw, 105, 1e-6);
    EXPECT_NEAR(rig.view().look().pitch, 0, 1e-6);
}

TEST(VrPlayerController, MovesByTheHeadOrTheHandWithEitherHand) {
    Rig rig(stone_where("-y"));
    rig.settings.vr_left_handed = true;
    rig.right = {.aim = Pose::looking({}, {90, 0}), .stick = {0, 1}, .has_stick = true};
    rig.run(1);
    EXPECT_LT(glm::distance(rig.feet(), Vec3(0.5, 0, 0.5 - Body::walk_speed)), 0.05);
    rig.settings.vr_move_by_hand = rig.right.stick_pressed = true;
    rig.run(1);
    EXPECT_NEAR(rig.feet().x, 0.5 + Body::sprint_speed, 0.1);
    const Vec3 stopped = rig.feet();
    rig.run(1, VrPlayerController::Freedom::none);
    rig.tracking.head.reset();
    (void)rig.vr_player.advance(rig.tracking, 0.2, VrPlayerController::Freedom::all);
    EXPECT_EQ(rig.feet(), stopped);
}

TEST(VrPlayerController, TheBodyFollowsStepsAndCrouches) {
    Rig rig(stone_where("max(-y, min(x - 2, y - 1))"));
    rig.step_to({3, 1.6, 0});
    EXPECT_NEAR(rig.feet().x, 1.7, 1e-3);
    rig.step_to({1, 0.7, 0});
    rig.step_to({3, 0.7, 0});
    EXPECT_LT(glm::distance(rig.feet(), Vec3(3.5, 0, 0.5)), 1e-3);
    EXPECT_EQ(rig.vr_player.frame().blackout, 0);
    rig.step_to({3, 1.6, 0});
    EXPECT_NEAR(rig.feet().y, 0, 1e-3);
    EXPECT_EQ(rig.vr_player.frame().blackout, 1);
}

TEST(VrPlayerController, AHeadInOrPastAWallSeesBlack) {
    for (const auto recipe : {stone_where, rock_where}) {
        Rig rig(recipe("max(-y, 0.5 - abs(x - 2.5))"));
        for (int i = 0; i < 400; ++i) {
            rig.head.position.x = i / 100.0;
            rig.run();
            const double x = rig.view().position.x, blackout = rig.vr_player.frame().blackout;
            ASSERT_TRUE(x < 1.7 ? blackout == 0 : x < 1.87 || blackout == 1) << x;
        }
        rig.step_to({0, 1.6, 0});
        EXPECT_EQ(rig.vr_player.frame().blackout, 0);
    }
}

TEST(VrPlayerController, TeleportsOnlyToWhereTheBodyFits) {
    const auto lands = [](const std::string& recipe) {
        Rig rig(recipe);
        rig.right.stick = {0, 1};
        rig.run(0.1);
        rig.right.stick = {};
        rig.run(0.5);
        EXPECT_FALSE(is_embedded(rig.test.world, rig.game.player().body));
        return rig.feet().z < -2;
    };
    EXPECT_TRUE(lands(stone_where("-y")));
    EXPECT_TRUE(lands(rock_where("-y - z / 9")));
    EXPECT_FALSE(lands(stone_where("max(-y, min(-2 - z, y - 1))")));
    EXPECT_FALSE(lands(stone_where("max(-y, -3 - z)")));
    EXPECT_FALSE(lands(stone_where("min(-y, z + 2)")));
}

TEST(VrPlayerController, NothingHappensByAccident) {
    Rig rig(stone_where("max(-y, 0.5 - abs(x - 2.5))"));
    const Vec3 start = rig.feet();
    // The controller dies while it aims a teleport, and wakes with its trigger down.
    const Hand awake = rig.right;
    rig.right.stick = {0, 1};
    rig.run(0.1);
    rig.right = {};
    rig.run(0.1);
    rig.right = {.aim = Pose::looking({0, 1, 0}, {0, -90}), .has_stick = true, .trigger = true};
    rig.run(0.1);
    // The hand is through a wall.
    rig.right = {.aim = Pose::looking({3, 1, 0}, {0, -30}), .has_stick = true};
    for (const bool on : {false, true, false}) {
        rig.right.trigger = on;
        rig.right.stick.y = on ? 1 : 0;
        rig.run(0.1);
    }
    // The stick scrolls a panel.
    rig.right = awake;
    rig.right.stick = {0, 1};
    rig.run(0.1, VrPlayerController::Freedom::no_tools);
    rig.run(0.1);
    rig.right = awake;
    rig.run(0.1);
    // The headset is carried off, and put on elsewhere.
    rig.tracking.is_attended = false;
    rig.step_to({-2, 1.6, 3});
    rig.tracking.is_attended = true;
    rig.run(0.1);
    EXPECT_EQ(rig.feet(), start);
    EXPECT_LT(glm::distance(rig.view().position, start + Vec3(0, 1.6, 0)), 1e-6);
    EXPECT_EQ(rig.test.world.chunks().revision(), 0);
}

TEST(VrPlayerController, JumpsFliesAndSwims) {
    Rig rig(stone_where("max(-y, min(-2 - z, 1 - y))") + "[materials.water]\nshape = 'liquid'\n");
    rig.left.stick = {0, 1};
    rig.run(1);
    EXPECT_NEAR(rig.feet().z, -1.7, 1e-3);
    rig.right.lower_button = true;
    rig.run(0.1);
    rig.right.lower_button = false;
    rig.run(1);
    rig.left.stick = {};
    EXPECT_NEAR(rig.feet().y, 1, 1e-3);

    rig.right.stick_pressed = rig.right.lower_button = true;
    rig.run(1);
    rig.right.stick_pressed = rig.right.lower_button = false;
    rig.run(1);
    EXPECT_NEAR(rig.feet().y, 1 + Body::fly_speed, 0.2);
    rig.right.stick = {0, -1};
    rig.run(0.5);
    EXPECT_NEAR(rig.feet().y, 1 + Body::fly_speed / 2, 0.2);

    rig.test.fill({-20, 1, -40}, {20, 30, 0}, "water");
    rig.right = {.aim = rig.right.aim, .has_stick = true, .stick_pressed = true};
    rig.head = Pose::looking(rig.head.position, {0, 60});
    rig.left.stick = {0, 1};
    const Vec3 from = rig.feet();
    rig.run(2);
    EXPECT_FALSE(rig.game.player().body.flying);
    EXPECT_NEAR(rig.feet().y - from.y, 2 * Body::swim_speed * 0.866, 0.5);
    EXPECT_NEAR(rig.feet().z - from.z, -Body::swim_speed, 0.1);
}

TEST(VrPlayerController, EasesAStepThatTheBodyTakesAtOnce) {
    // A ledge of smooth rock, and on it the edge of a block that stands 0.55 m higher.
    Rig rig(rock_where("0.45 - y"));
    rig.test.fill({-3, 0, -20}, {3, 0, -3}, "brick");
    rig.run(1);
    rig.left.stick = {0, 1};
    double body_leap = 0, view_leap = 0;
    for (int i = 0; i < 200; ++i) {
        const double body = rig.game.player().feet().y, view = rig.view().position.y;
        rig.run();
        body_leap = std::max(body_leap, rig.game.player().feet().y - body);
        view_leap = std::max(view_leap, std::abs(rig.view().position.y - view));
    }
    EXPECT_NEAR(rig.view().position.y, 1 + rig.head.position.y, 0.01);
    EXPECT_GT(body_leap, 0.2);
    EXPECT_LT(view_leap, 0.08);
}

TEST(VrPlayerController, SetsItsHeight) {
    Rig rig(stone_where("-y"));
    rig.head.position.y = 1.1;
    rig.settings.vr_seated = true;
    rig.run(1);
    EXPECT_NEAR(rig.view().position.y, Body::eye_height, 1e-3);
    rig.settings.vr_seated = false;
    rig.head.position.y = 1.9;
    rig.vr_player.calibrate();
    rig.run();
    EXPECT_NEAR(rig.settings.vr_lift, Body::eye_height - 1.9, 1e-9);

    // A space with no floor has the head near its origin, and may be moved under it.
    rig.tracking.has_floor = false;
    rig.tracking.recentred = true;
    const Pose last = rig.view();
    rig.head = Pose::looking({3, 0, 3}, {70, 0});
    rig.run();
    EXPECT_LT(glm::distance(rig.view().position, last.position) +
                  glm::distance(rig.view().forward(), last.forward()),
              1e-3);
}

TEST(VrPlayerController, SculptsWhereTheHandPointsAndUndoes) {
    Rig rig(rock_where("-y"));
    rig.right.aim = Pose::looking({6, 1, 0}, {0, -90});
    rig.right.trigger = true;
    rig.run();
    EXPECT_TRUE(rig.vr_player.has_edited());
    rig.run(0.5);
    rig.right.trigger = false;
    rig.run();
    EXPECT_EQ(rig.test.world.at({6, -3, 0}), Material::air);
    rig.right.upper_button = true;
    rig.run();
    EXPECT_NE(rig.test.world.at({6, -1, 0}), Material::air);
    const std::size_t lights = rig.vr_player.frame().lights.size();
    rig.left.trigger = true;
    rig.run();
    rig.left.squeeze = true;
    rig.run();
    EXPECT_EQ(rig.vr_player.frame().lights.size(), lights + 2);
}

/// Presses at a place on the last board, given in parts of its width and height.
VrPanels::Outcome press_on(VrPanels& panels, Rig& rig, double across, double down) {
    (void)panels.update(rig.tracking, 0.01, nullptr);
    Frame frame;
    panels.add_to(frame);
    const WorldPanel board = frame.boards.at(frame.boards.size() - 1);
    const Vec3 point =
        board.origin + board.right * std::lerp<double>(board.part.x, board.part.z, across) +
        board.down * std::lerp<double>(board.part.y, board.part.w, down) - Vec3(0.5, 0, 0.5);
    rig.right.aim = {rig.head.position,
                     glm::quatLookAt(glm::normalize(point - rig.head.position), Vec3(0, 1, 0))};
    VrPanels::Outcome outcome;
    for (const bool pulled : {false, false, true, false}) {
        rig.right.trigger = pulled;
        outcome = panels.update(rig.tracking, 0.01, nullptr);
    }
    EXPECT_TRUE(outcome.is_pointed_at);
    return outcome;
}

TEST(VrPlayerController, AGiantHasTheLandAtTableHeightAndReachesFarOverIt) {
    Rig rig(stone_where("-y"));
    rig.vr_player.toggle_giant();
    rig.run(1);
    EXPECT_NEAR(rig.view().position.y, 0.75 * 24, 0.1);
    rig.step_to({1, 1.6, 0});
    EXPECT_NEAR(rig.view().position.x, 24.5, 1e-6);
    EXPECT_EQ(rig.vr_player.frame().blackout, 0);
    rig.right = {
        .aim = Pose::looking({1, 1.3, -0.4}, {0, -90}), .has_stick = true, .trigger = true};
    rig.run(0.05);
    EXPECT_EQ(rig.test.world.at({24, -1, 0}), Material::air);
    rig.right.trigger = false;
    rig.vr_player.toggle_giant();
    rig.run(1);
    EXPECT_LT(glm::distance(rig.view().position, Vec3(0.5, 1.6, 0.5)), 1e-3);
    EXPECT_FALSE(rig.game.player().body.flying);
}

TEST(VrPanels, ASliderReshapesTheWorld) {
    Rig rig(stone_where("min(-y, edge - x)") + "[fields]\nedge = 10\n", true);
    VrPanels panels(rig.game, rig.vr_player, rig.settings);
    panels.toggle(VrPanels::Page::design);
    EXPECT_EQ(rig.test.world.at({15, -1, 0}), Material::air);
    (void)press_on(panels, rig, 0.1, 0.9);
    (void)press_on(panels, rig, 0.7, 0.095);
    EXPECT_TRUE(eventually([&] {
        rig.run(0.1);
        return rig.test.world.at({15, -1, 0}) != Material::air;
    }));
}

TEST(VrPanels, ThePointerWorksThePaletteAndTheMenu) {
    Rig rig(stone_where("-y"));
    VrPanels panels(rig.game, rig.vr_player, rig.settings);
    const auto press = [&](double across, double down) {
        return press_on(panels, rig, across, down);
    };
    rig.left.aim = Pose{{0, 1.45, -0.4}};
    (void)press(0.26, 0.08);
    EXPECT_EQ(rig.test.world.materials()[rig.game.tools().selected()].name, "brick");
    std::optional<Action> last;
    for (int row = 0; row < 30; ++row)
        last = press(0.85, 0.4 + row * 0.02).action.value_or(last.value_or(Action::forward));
    EXPECT_EQ(rig.game.tools().tool(), Tool::paste);
    EXPECT_EQ(last, Action::menu);

    panels.toggle(VrPanels::Page::menu);
    bool quits = false;
    for (int row = 0; row < 25 && !rig.settings.vr_seated; ++row)
        quits = press(0.52, row * 0.02).quits || quits;
    EXPECT_TRUE(quits && rig.settings.vr_seated);

    rig.test.fill({5, 0, 5}, {5, 0, 5}, "brick");
    panels.toggle(VrPanels::Page::console);
    (void)press(0.1, 0.9);
    // The columns and rows of u, n, d, o and "run", then of "close".
    const auto type = [&](double column, double row) {
        return press(0.121 + 0.0688 * column, 0.55 + 0.0733 * row);
    };
    for (const auto& [column, row] : {std::pair{6, 1}, {5, 3}, {2, 2}, {8, 1}, {11, 4}})
        (void)type(column, row);
    EXPECT_TRUE(eventually([&] {
        (void)press(0.5, 0.1);
        return rig.test.world.at({5, 0, 5}) == Material::air;
    }));
    EXPECT_EQ(type(0, 4).action, Action::console);
}

TEST(DynamicResolution, GivesUpResolutionAndThenDistanceAndTakesThemBack) {
    DynamicResolution resolution;
    const auto settle = [&](double full_seconds) {
        double seconds = 0;
        for (int i = 0; i < 2000; ++i)
            resolution.note(seconds = full_seconds * resolution.scale() * resolution.scale() *
                                      resolution.reach(),
                            0.011);
        EXPECT_LT(seconds, 0.011 * 0.86);
    };
    settle(0.016);
    EXPECT_TRUE(resolution.scale() < 0.8 && resolution.reach() == 1);
    settle(0.04);
    EXPECT_TRUE(resolution.scale() == DynamicResolution::least_scale && resolution.reach() < 0.7);
    settle(0.005);
    EXPECT_TRUE(resolution.scale() == 1 && resolution.reach() == 1);
}

using VrPicture = GpuTest;

TEST_F(VrPicture, TheVeilCoversTheRimOrAll) {
    TestWorld test(recipe_from(plain_world("-y")));
    Studio studio(*gpu, test.world);
    Frame frame = Studio::frame_from({0, 2, 0}, {0, -90});
    frame.vignette = 1;
    const Image narrowed = studio.snap(frame).views[0];
    EXPECT_TRUE(narrowed.at(96, 96).r > 100 && narrowed.at(2, 2).r == 0);
    frame.blackout = 1;
    EXPECT_EQ(studio.snap(frame).views[0].at(96, 96).r, 0);
}

TEST_F(VrPicture, APanelWritesItsOwnDepthForTheRuntime) {
    if (!gpu->resolves_depth()) GTEST_SKIP() << "this device cannot resolve depth";
    Rig rig(stone_where("-y"));
    VrPanels panels(rig.game, rig.vr_player, rig.settings);
    VulkanRenderer renderer(*gpu, rig.test.world.materials(), {.keeps_depth = true});
    renderer.set_panel_atlas(panels.atlas());
    panels.toggle(VrPanels::Page::menu);
    for (int i = 0; i < 3; ++i) (void)panels.update(rig.tracking, 0.01, nullptr);
    Frame frame;
    panels.add_to(frame);
    const WorldPanel board = frame.boards.at(frame.boards.size() - 1);
    const Vec3 middle = board.origin + board.right * ((board.part.x + board.part.z) / 2.0) +
                        board.down * ((board.part.y + board.part.w) / 2.0);
    // Depth is reversed, so it halves with twice the distance, and is 0 for the sky.
    const auto depths_from = [&](double metres) {
        frame.cameras = {Camera::looking(middle + Vec3(0, 0, metres), {}, 90, 1)};
        FrameStats stats;
        return renderer.read_back(frame, extent, stats)->depths(0);
    };
    const std::vector<float> near = depths_from(2), far = depths_from(4);
    const std::size_t centre = 96 * 192 + 96;
    EXPECT_EQ(near[0], 0);
    ASSERT_GT(far[centre], 0);
    EXPECT_NEAR(near[centre] / far[centre], 2, 0.05);
}

TEST_F(VrPicture, StandaloneQualityKeepsToItsBudgetInAnyWorld) {
    std::vector<Recipe> recipes;
    for (const std::string_view preset : preset_names())
        recipes.push_back(load_recipe(std::string(preset)));
    recipes.push_back(
        recipe_from(stone_where("min(-y, y + 30, perlin(x / 2.1, y / 2.1, z / 2.1))")));
    for (Recipe& recipe : recipes) {
        TestWorld test(std::move(recipe));
        const Shot shot = take_shot(test.world, on_vulkan(*gpu),
                                    {.size = {64, 64}, .fov = 110, .quality = qualities[1]});
        EXPECT_TRUE(shot.frame.triangles > 0 && 2 * shot.frame.triangles <= 750'000 &&
                    shot.frame.draws <= 100)
            << test.world.recipe().source.name;
    }
}

}  // namespace
}  // namespace karst
