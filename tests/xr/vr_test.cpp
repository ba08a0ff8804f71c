// The real program against a real OpenXR runtime, with both kinds of validation layer on.
#include <csignal>
#include <thread>

#include <sqlite3.h>
#include "core/text.hpp"
#include "game/brush.hpp"
#include "input/settings.hpp"
#include "net/party.hpp"
#include "support/studio.hpp"
#include "world/queries.hpp"
#include "xr/headset.hpp"

namespace karst {
namespace {

class InAHeadset : public testing::Test {
protected:
    void SetUp() override {
        if (const std::string reason = Headset::missing(); !reason.empty()) GTEST_SKIP() << reason;
    }

    void start(const std::string& recipe, const std::string& settings, bool shows = false) {
        WorldFile::create(path, recipe_from(recipe).source);
        World(path, Access::write, jobs).authority().remember({{0.5, 0, 0.5}});
        std::filesystem::create_directory(folder / "karst");
        folder.write("karst/settings.toml", "view = 32\n" + settings);
        headset = std::make_unique<Headset>(folder, shows);
        Launch launch = headset->launch({KARST_PROGRAM, "play", path, "--vr"});
        if (has_faults)
            launch.environment.insert(launch.environment.end(),
                                      {"LD_PRELOAD=" KARST_FAULTS, "KARST_FAULTS=" + folder / ""});
        game = std::make_unique<Process>(launch);
    }
    /// Sends the state, and waits for what it should bring about.
    void until(const std::function<bool()>& done) {
        if (HasFatalFailure()) return;  // The game has been ended.
        headset->send();
        ASSERT_TRUE(eventually(done)) << (game->signal(SIGKILL), game->finish().err);
    }
    /// The game sees that the head has turned, and so all else that was sent with that.
    void sync() {
        pitch = -20 - pitch;
        state().head.set(Pose::looking({state().head.at[0], state().head.at[1], state().head.at[2]},
                                       {0, pitch}));
        until([&] { return std::abs(player().look.pitch - pitch) < 0.01; });
    }
    /// Nothing but the game's own line and the runtime's notes may have been printed.
    Outcome expect_clean_exit() {
        Outcome outcome = game->finish();
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_THAT(outcome.out + outcome.err,
                    testing::Not(testing::ContainsRegex("VUID|VALID_|Vulkan validation|XR_ERROR")));
        return outcome;
    }

    Headset::State& state() { return headset->state; }
    SavedPlayer player() {
        return WorldFile(path, Access::read, generator_version).player().value_or(SavedPlayer{});
    }
    Material saved(VoxelPos p) { return World(path, Access::read, jobs).at(p); }

    TempFolder folder;
    std::string path = folder / "w.karst";
    ThreadPool jobs{1};
    double pitch = 0;
    bool has_faults = false;
    std::unique_ptr<Headset> headset;
    std::unique_ptr<Process> game;
};

TEST_F(InAHeadset, WalksTurnsTeleportsDigsAndPlaces) {
    start(stone_where("max(-y, -3 - z)"), "");
    sync();
    state().left.stick = {0, 1};
    until([&] { return player().feet.z < -2.6; });
    state().left.stick = {};
    for (const float tilt : {1.F, 0.F, 1.F}) {
        state().right.stick = {tilt, 0};
        sync();
    }
    EXPECT_NEAR(player().look.yaw, 90, 0.01);

    state().right.stick = {0, 1};
    sync();
    EXPECT_NEAR(player().feet.x, 0.5, 0.01);
    state().right.stick = {};
    until([&] { return player().feet.x > 5; });
    EXPECT_NEAR(player().feet.y, 0, 1e-3);

    const VoxelPos under = voxel_at(player().feet + Vec3(2, -0.5, 1));
    state().right.position.set(Pose::looking({1, 1, -2}, {0, -90}));
    state().right.trigger = 1;
    until([&] { return saved(under) == Material::air; });
    state().right.trigger = 0;
    state().right.position.set(Pose::looking({2, 1.5, -2}, {0, -90}));
    state().right.squeeze_force = 1;
    until([&] { return saved(under.moved(0, 1, 1)) != Material::air; });
    game->signal(SIGINT);
    expect_clean_exit();
    EXPECT_EQ(saved(under), Material::air);
}

TEST_F(InAHeadset, DragsOutAWallAndUndoesItInOneStep) {
    start(stone_where("-y"), plain_picture + "vr_mirror = false");
    sync();
    const auto tap = [&](bool& button) {
        for (const bool is_down : {true, false}) {
            button = is_down;
            sync();
        }
    };
    for (int tool = 0; tool < static_cast<int>(Tool::wall); ++tool) tap(state().left.a[0]);
    for (const float x : {-2.F, 2.F}) {
        state().right.position.set(Pose::looking({x, 1.5, -2}, {0, -90}));
        sync();
        state().right.squeeze_force = x < 0 ? 1 : 0;
        sync();
    }
    until([&] {
        return saved({-2, 0, -2}) != Material::air && saved({2, 3, -2}) != Material::air;
    });
    tap(state().right.b[0]);
    until([&] {
        return saved({-2, 0, -2}) == Material::air && saved({2, 3, -2}) == Material::air;
    });
    game->signal(SIGINT);
    expect_clean_exit();
}

TEST_F(InAHeadset, RestsWhileItsControllerSleepsAndLosesNothingWhenTheRuntimeDies) {
    start(stone_where("-y"), plain_picture + "vr_mirror = false");
    sync();
    state().left.stick = {0, 1};
    state().left.awake = false;
    sync();
    sync();
    EXPECT_NEAR(player().feet.z, 0.5, 0.01);

    state().left = {};
    state().head.at[0] = 2;
    sync();
    ASSERT_EQ(Process(headset->launch({"monado-ctl", "-c"})).finish().status, 0);
    sync();
    EXPECT_NEAR(player().feet.x, 2.5, 0.01);

    state().right.position.set(Pose::looking({4, 1, 0}, {0, -90}));
    state().right.trigger = 1;
    until([&] { return saved({4, -1, 0}) == Material::air; });
    headset->kill_runtime();
    const Outcome outcome = game->finish();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err,
                AllOf(HasSubstr("the VR runtime has stopped"), HasSubstr("the world is saved")));
    EXPECT_EQ(saved({4, -1, 0}), Material::air);
    EXPECT_NEAR(player().feet.x, 2.5, 0.01);
}

TEST_F(InAHeadset, PausesWhileAnotherProgramHasTheHeadset) {
    start(stone_where("-y"), plain_picture + "vr_mirror = false");
    sync();
    const std::string other_path = folder / "other.karst";
    WorldFile::create(other_path, recipe_from(stone_where("-y")).source);
    Process other(headset->launch({KARST_PROGRAM, "play", other_path, "--vr"}));
    const auto other_player = [&] {
        return WorldFile(other_path, Access::read, generator_version).player();
    };
    // A game saves its player only while its clock runs. The runtime numbers its clients from 1.
    until([&] {
        (void)Process(headset->launch({"monado-ctl", "-p", "2"})).finish();
        return other_player().has_value();
    });
    const double start_z = other_player().value().feet.z;
    state().left.stick = {0, 1};
    until([&] { return other_player().value().feet.z < start_z - 1; });
    state().left.stick = {};
    headset->send();
    other.signal(SIGINT);
    EXPECT_EQ(other.finish().status, 0);
    sync();
    EXPECT_NEAR(player().feet.z, 0.5, 0.01);
    game->signal(SIGINT);
    expect_clean_exit();
}

TEST_F(InAHeadset, TheEyesSeeTheParallaxThatTheirDistancePredicts) {
    start(
        "[atmosphere]\nsky = false\nlamp = false\n[materials.stone]\ncolor = "
        "'#000000'\n[materials.mark]\ncolor = '#00ff00'\npattern = 'plain'\n"
        "emit = [0, 9, 0]\n[terrain]\nmaterial = 'stone'\ndensity = 'max(-y, 0.5 - length(x - 0.5, "
        "y - 1.5, z + 2.5))'\n"
        "[[regions]]\nmaterial = 'mark'\nwhere = 'y > 0'\n",
        "vr_mirror = false\nvr_adaptive = false\nbloom = false", true);
    state().right.awake = false;
    // The simulated display gives each eye half of the screen and 85 degrees. The mark's face
    // is 2.5 m away.
    const double pixels_a_metre = 240 / std::tan(glm::radians(42.5)) / 2.5;
    for (const float apart : {0.063F, 0.3F}) {
        state().has_views = true;
        state().views = {{{{-0.9F, 0.7F, 0.8F, -0.9F}, {.at = {-apart / 2, 0, 0}}},
                          {{-0.7F, 0.9F, 0.8F, -0.9F}, {.at = {apart / 2, 0, 0}}}}};
        std::array<double, 2> middles{};
        until([&] {
            const Image screen = headset->screen();
            for (int eye = 0; eye < 2; ++eye) {
                double sum = 0, count = 0;
                for (int x = 0; x < 480; ++x) {
                    const Color c = screen.at(480 * eye + x, 290);
                    sum += hue(c) == 'g' && c.g > 128 ? x + 0.5 - 240 : 0;
                    count += hue(c) == 'g' && c.g > 128 ? 1 : 0;
                }
                middles[eye] = std::abs(count - pixels_a_metre) < 4 ? sum / count : 1e9;
            }
            return std::abs(middles[0] - apart / 2 * pixels_a_metre) < 1.2 &&
                   std::abs(middles[1] + apart / 2 * pixels_a_metre) < 1.2;
        });
    }
    game->signal(SIGTERM);
    expect_clean_exit();
}

TEST_F(InAHeadset, HostsFromTheMenuAndPlaysOnAfterTheMove) {
    start(stone_where("-y"), "vr_mirror = false\nvr_standalone = true", true);
    sync();
    sync();
    state().left.b[0] = true;
    state().right.position.set(Pose::looking({0.12, 1.85, -0.2}, {0, 0}));
    const auto is_dark = [](Color pixel) { return pixel.g < 90; };
    until([&] {
        const Image screen = headset->screen();
        return is_dark(screen.at(350, 230)) && !is_dark(screen.at(240, 20));
    });
    state().left.b[0] = false;
    {
        // The move cannot end until the world is saved, which this puts off.
        Database lock(uri_of(path), SQLITE_OPEN_READWRITE, "lock");
        lock.execute("BEGIN IMMEDIATE");
        Image screen;
        until([&] {
            for (const float pull : {1.F, 0.F}) {
                state().right.trigger = pull;
                headset->send();
                std::this_thread::sleep_for(std::chrono::milliseconds(700));
            }
            screen = headset->screen();
            return is_dark(screen.at(240, 20));
        });
        EXPECT_GT(std::ranges::count_if(screen.pixels, std::not_fn(is_dark)), 100);
    }
    sync();
    game->signal(SIGTERM);
    EXPECT_THAT(expect_clean_exit().err, HasSubstr("Hosting."));
}

TEST_F(InAHeadset, JoinsFriendsWhoSeeItsHeadHandsAndEdits) {
    Party party(stone_where("-y"));
    const auto ann = party.join("ann", 32);
    std::filesystem::create_directory(folder / "karst");
    folder.write("karst/settings.toml",
                 plain_picture + "view = 32\nvr_mirror = false\nname = 'Vera'");
    headset = std::make_unique<Headset>(folder, false);
    game = std::make_unique<Process>(
        headset->launch({KARST_PROGRAM, "play", party.server->invite().text(), "--vr"}));
    Presence vera;
    std::vector<News> news;
    const auto look = [&] {
        std::ranges::copy(ann->update(0.1), std::back_inserter(news));
        for (const Friend& one : ann->friends()) vera = one.name == "Vera" ? one.presence : vera;
    };
    until([&] { return look(), vera.hands[1].has_value(); });
    state().head.at[1] = 1.2F;
    state().right.position.set(Pose::looking({2, 1, 0}, {0, -90}));
    state().left.position.set(Pose::looking({0, 1, -1}, {0, -45}));
    until([&] {
        return look(), vera.hands[1] &&
                           glm::distance(vera.hands[1]->position - vera.feet, Vec3(2, 1, 0)) < 0.02;
    });
    EXPECT_NEAR(vera.head.position.y, 1.2, 0.02);
    state().right.trigger = state().left.trigger = state().left.squeeze_force = 1;
    until([&] {
        look();
        return ann->world().at(voxel_at(vera.feet + Vec3(2, -0.5, 0))) == Material::air &&
               std::ranges::any_of(
                   news, [](const News& n) { return std::holds_alternative<Pointing>(n.what); });
    });
    game->signal(SIGINT);
    expect_clean_exit();
}

class WithFaults : public InAHeadset {
protected:
    WithFaults() { has_faults = true; }

    void start_with(const std::string& fault, const std::string& density = "-y") {
        begin(fault);
        start(stone_where(density), plain_picture + "vr_mirror = false");
    }
    void begin(const std::string& fault) { folder.write(fault, ""); }
    void end(const std::string& fault) { std::filesystem::remove(folder / fault); }
    void await(const std::string& report) {
        until([&] { return std::filesystem::remove(folder / report); });
    }
    void quit() {
        game->signal(SIGINT);
        expect_clean_exit();
    }
};

TEST_F(WithFaults, NoHeadsetSaysWhatToDo) {
    start_with("unplugged");
    const Outcome outcome = game->finish();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("has no headset\n  fix: plug it in"));
}

TEST_F(WithFaults, PlayGoesOnAfterTheHeadsetWasOffLostOrHidden) {
    start_with("none");
    sync();
    for (const auto& [fault, report] : {std::pair{"off", "stopped"}, {"lost", "blank"}}) {
        begin(fault);
        await(report);
        state().head.at[0] += 2;
        headset->send();
        // The headset stays away for many frames, in which the player must not follow it.
        std::this_thread::sleep_for(std::chrono::milliseconds(300));
        end(fault);
        sync();
        EXPECT_NEAR(player().feet.x, 0.5, 0.01) << fault;
    }
    std::filesystem::remove(folder / "blank");
    begin("hidden");
    await("blank");
    end("hidden");
    state().left.stick = {0, 1};
    until([&] { return player().feet.z < -1; });
    begin("off");
    await("stopped");
    quit();
}

TEST_F(WithFaults, TheRuntimeEndsPlayAndAllIsSaved) {
    start_with("touch_controller");
    sync();
    state().right.position.set(Pose::looking({2, 1, 0}, {0, -90}));
    state().right.trigger = 1;
    until([&] { return saved({2, -1, 0}) == Material::air; });
    state().right.trigger = 0;
    state().left.stick = {0, 1};
    until([&] { return player().feet.z < -1; });
    begin("exit");
    expect_clean_exit();
    EXPECT_EQ(saved({2, -1, 0}), Material::air);
}

/// The head's first height counts as standing, so it fits under a low roof only by ducking from
/// there.
class WithNoFloor : public WithFaults, public testing::WithParamInterface<const char*> {};

TEST_P(WithNoFloor, ThePlayerStandsAllTheSame) {
    start_with(GetParam(), "max(-y, min(-2 - z, y - 1))");
    sync();
    state().left.stick = {0, 1};
    until([&] { return player().feet.z < -1.6; });
    sync();
    EXPECT_NEAR(player().feet.z, -1.7, 0.01);
    state().head.at[1] -= 0.95F;
    until([&] { return player().feet.z < -3; });
    quit();
}

INSTANTIATE_TEST_SUITE_P(Stage, WithNoFloor, testing::Values("no-stage", "empty-stage"));

/// The mirror and the depth that is submitted are extras.
class WithoutAnExtra : public WithFaults, public testing::WithParamInterface<std::string> {};

TEST_P(WithoutAnExtra, PlayGoesOn) {
    const std::string& fault = GetParam();
    const bool comes_later = fault.ends_with("-lost") || fault.ends_with("-busy");
    if (!comes_later) begin(fault);
    start(stone_where("-y"), plain_picture);
    sync();
    begin(fault);
    state().left.stick = {0, 1};
    until([&] { return player().feet.z < -3; });
    sync();
    game->signal(SIGINT);
    const Outcome outcome = game->finish();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, testing::Not(testing::ContainsRegex("VUID|VALID_|Vulkan validation")));
    if (fault == "no-window" || fault == "window-lost") {
        EXPECT_THAT(outcome.err, HasSubstr("Going on with no mirror"));
    } else if (fault != "window-busy" && !std::filesystem::exists(folder / "refused")) {
        GTEST_SKIP() << "this runtime was never asked for it";
    }
}

INSTANTIATE_TEST_SUITE_P(Fault, WithoutAnExtra,
                         testing::Values("no-window", "window-lost", "window-busy", "no-copying",
                                         "no-depth", "depth-lost"));

TEST_F(WithFaults, DraggingTheMirrorDoesNotHoldTheHeadset) {
    start(stone_where("-y"), plain_picture);
    sync();
    begin("window-dragged");
    await("dragging");
    state().left.stick = {0, 1};
    until([&] { return player().feet.z < -3; });
    end("window-dragged");
    quit();
}

TEST_F(WithFaults, TheSimpleControllerDigsPlacesAndTeleports) {
    start_with("simple_controller");
    sync();
    state().right.position.set(Pose::looking({2, 1, 0}, {0, -90}));
    state().right.trigger = 1;
    until([&] { return saved({2, -1, 0}) == Material::air; });
    state().right.trigger = 0;
    state().right.position.set(Pose::looking({-2, 1.5, 0}, {0, -90}));
    state().right.b[0] = true;
    until([&] { return saved({-2, 0, 0}) != Material::air; });
    state().right.b[0] = false;
    state().left.trigger = 1;
    sync();
    state().left.trigger = 0;
    until([&] { return player().feet.z < -3; });
    quit();
}

TEST_F(WithFaults, ATrackpadMovesOnlyWhileItsRimIsClicked) {
    start_with("trackpad", "max(-y, min(-2 - z, 1 - y))");
    sync();
    state().left.stick = {0, 0.8F};
    sync();
    EXPECT_NEAR(player().feet.z, 0.5, 0.01);
    state().left.a[0] = true;
    until([&] { return player().feet.z < -1.6; });
    state().right.a[0] = true;
    until([&] { return player().feet.z < -3; });
    quit();
}

TEST(WithNoRuntime, VrSaysWhatToDoAndMakesNoWorld) {
    const TempFolder folder;
    const Outcome outcome =
        karst_program({"play", "flat", "--vr"}, "",
                      {"XR_RUNTIME_JSON=" + folder / "none.json", "XDG_DATA_HOME=" + folder / "",
                       "XDG_CONFIG_HOME=" + folder / ""});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, StartsWith("no OpenXR runtime is running\n  fix: start SteamVR"));
    EXPECT_FALSE(std::filesystem::exists(folder / "karst/worlds"));
}

}  // namespace
}  // namespace karst
