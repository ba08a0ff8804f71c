#include <SDL.h>

#include "app/screen_player_controller.hpp"
#include "desktop/sdl_input.hpp"
#include "support/support.hpp"

namespace karst {
namespace {

TEST(Settings, AKeyChosenInAnOlderFileDoesNothingNew) {
    const TempFolder folder;
    const Bindings bindings =
        load_settings(folder.write("s.toml", "[bindings]\nlamp = ['M']")).bindings;
    EXPECT_TRUE(bindings[static_cast<std::size_t>(Action::map)].empty());
    EXPECT_FALSE(bindings[static_cast<std::size_t>(Action::palette)].empty());
}

TEST(Settings, SurviveBeingSavedWithEveryControl) {
    const TempFolder folder;
    Settings settings = load_settings(folder / "s.toml");
    for (const std::vector<Control>& controls : settings.bindings) EXPECT_FALSE(controls.empty());
    settings.fov = 91.5;
    settings.invert_y = true;
    settings.bindings[0].clear();
    for (const std::string& name : control_names()) {
        settings.bindings[1].push_back(control_named(name).value());
        ASSERT_EQ(name_of(settings.bindings[1].back()), name);
    }
    save_settings(folder / "s.toml", settings);
    EXPECT_TRUE(load_settings(folder / "s.toml") == settings);
    save_settings(folder / "s.toml", {});
    EXPECT_THAT(contents(folder / "s.toml"),
                AllOf(HasSubstr("\n# fov = "), testing::Not(HasSubstr("\nview = "))));
}

TEST(Settings, TheUsersCommentsOutlastEverySaving) {
    const TempFolder folder;
    const std::string path = folder.write(
        "s.toml", "# for the laptop\nview = 500 # or it stutters\nname = 'a # b'\n# the end\n");
    Settings settings = load_settings(path);
    settings.view = 600;
    save_settings(path, settings);
    const std::string once = contents(path);
    EXPECT_THAT(once, AllOf(HasSubstr("# for the laptop\n# or it stutters\nview = 600"),
                            HasSubstr("# the end\n")));
    save_settings(path, load_settings(path));
    EXPECT_EQ(contents(path), once);
}

TEST(Settings, MistakesNameTheLineAndTheFix) {
    const TempFolder folder;
    const auto mistake_in = [&](const char* text) {
        return refusal([&] { (void)load_settings(folder.write("s.toml", text)); });
    };
    EXPECT_THAT(mistake_in("\nfov = 500"),
                HasSubstr("s.toml:2: \"fov\" must be a number from 30 to 120"));
    EXPECT_THAT(mistake_in("veiw = 64"), HasSubstr("fix: write \"view\""));
    EXPECT_THAT(mistake_in("[bindings]\njump = ['Spce']"),
                HasSubstr("s.toml:2: unknown key or button \"Spce\"\n  fix: write \"Space\""));
}

TEST(Gamepad, SteersAndLetsGoWhenUnplugged) {
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    SdlInput input;
    const int index = SDL_JoystickAttachVirtual(
        SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX, SDL_CONTROLLER_BUTTON_MAX, 0);
    if (index < 0) GTEST_SKIP() << "SDL has no virtual gamepad: " << SDL_GetError();
    SDL_Joystick* pad = SDL_JoystickOpen(index);
    const auto poll = [&] {
        std::vector<InputEvent> events;
        input.dispatch([&](const InputEvent& event) {
            events.push_back(event);
            return true;
        });
        return events;
    };
    const auto tilt = [&](int axis, Sint16 value) {
        SDL_JoystickSetVirtualAxis(pad, axis, value);
        return poll();
    };
    TestWorld test("-y");
    Player player(test.world);
    const Settings settings;
    tilt(SDL_CONTROLLER_AXIS_TRIGGERRIGHT, -32768);
    tilt(SDL_CONTROLLER_AXIS_LEFTY, -3000);
    EXPECT_EQ(steer(player, input, settings, 0).along, glm::dvec2(0));

    player.turn(90, 0);
    SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_A, 1);
    tilt(SDL_CONTROLLER_AXIS_LEFTY, -32768);
    EXPECT_NEAR(steer(player, input, settings, 0).along.x, 1, 1e-9);
    EXPECT_TRUE(steer(player, input, settings, 0).jump);
    tilt(SDL_CONTROLLER_AXIS_RIGHTX, 32767);
    (void)steer(player, input, settings, 0.25);
    EXPECT_NEAR(player.look.yaw, 141, 1);
    const std::vector<InputEvent> pull = tilt(SDL_CONTROLLER_AXIS_TRIGGERRIGHT, 32767);
    ASSERT_EQ(pull.size(), 1);
    EXPECT_THAT(actions_of(settings.bindings, pull[0].control), testing::ElementsAre(Action::dig));

    SDL_JoystickDetachVirtual(index);
    for (int frame = 0; frame < 2; ++frame) poll();
    EXPECT_EQ(steer(player, input, settings, 0).along, glm::dvec2(0));
    EXPECT_FALSE(is_held(input, settings.bindings, Action::dig));
}

}  // namespace
}  // namespace karst
