// The real program in a real window, on an X server of the test's own.
#include <fmt/core.h>

#include <csignal>

#include "core/text.hpp"
#include "formats/png.hpp"
#include "input/settings.hpp"
#include "support/gpu_test.hpp"
#include "support/process.hpp"

namespace karst {
namespace {

class InAWindow : public GpuTest {
protected:
    void SetUp() override {
        GpuTest::SetUp();
        for (const char* program : {"Xvfb", "xdotool", "openbox", "setxkbmap"}) {
            if (!is_installed(program)) GTEST_SKIP() << program << " is not installed";
        }
        server.emplace(Launch{{"Xvfb", "-displayfd", "1", "-screen", "0", "640x480x24", "-nolisten",
                               "tcp", "-noreset"}});
        environment = {"DISPLAY=:" + server->read_line().value(),
                       "XDG_DATA_HOME=" + folder / "",
                       "XDG_CONFIG_HOME=" + folder / "",
                       "XDG_CACHE_HOME=" + folder / "",
                       "KARST_VALIDATE=1",
                       shared_shader_cache};
        manager.emplace(Launch{{"openbox", "--sm-disable"}, environment});
        ASSERT_TRUE(eventually([&] { return tool("xdotool get_num_desktops").status == 0; }));
        std::filesystem::create_directory(folder / "karst");
        use_settings(plain_picture);
    }
    void TearDown() override {
        game.reset();
        manager.reset();
        if (server) {
            server->signal(SIGTERM);
            server->finish();
        }
        GpuTest::TearDown();
    }

    void use_settings(const std::string& more) {
        folder.write("karst/settings.toml", "view = 32\nsensitivity = 0.5\n" + more);
    }
    Outcome tool(const std::string& line) {
        const std::vector<std::string_view> words = split(line, " ");
        return Process({{words.begin(), words.end()}, environment}).finish();
    }
    void xdotool(const std::string& words) {
        ASSERT_EQ(tool("xdotool " + words).status, 0) << words;
    }

    void start(const std::string& recipe = "flat") {
        game.emplace(Launch{{KARST_PROGRAM, "play", recipe}, environment});
        ASSERT_TRUE(eventually([&] {
            return tool("xdotool getactivewindow getwindowname").out.starts_with("Karst: ");
        }));
        window = std::string(split(tool("xdotool getactivewindow").out, "\n").at(0));
        xdotool("windowsize --sync " + window + " 480 270");  // Each pixel is drawn in software.
        screenshot();
    }
    /// Since events are handled in order, this also waits for all that was sent before.
    Image screenshot() {
        const Path shots = folder / "karst/screenshots";
        std::filesystem::remove_all(shots);
        xdotool("key F2");
        Path found;
        EXPECT_TRUE(eventually([&] {
            std::error_code ignored;
            for (const auto& entry : std::filesystem::directory_iterator(shots, ignored))
                found = entry.path();
            return found.extension() == ".png";
        }));
        return decode_png(contents(found), 4096, "", {});
    }
    void expect_clean_exit() {
        const Outcome outcome = game->finish();
        EXPECT_EQ(outcome.status, 0);
        EXPECT_EQ(outcome.err, "Playing " + world + "\n");
    }
    void close_window() {
        xdotool("key alt+F4");
        expect_clean_exit();
    }

    /// What the file holds now, while the game runs or after.
    Material saved(VoxelPos p) { return World(world, Access::read, jobs).at(p); }
    SavedPlayer saved_player() {
        return WorldFile(world, Access::read, generator_version).player().value_or(SavedPlayer{});
    }
    void hold_until(const std::string& key, const std::function<bool()>& done) {
        xdotool("keydown " + key);
        EXPECT_TRUE(eventually(done)) << key;
        xdotool("keyup " + key);
    }

    TempFolder folder;
    std::string world = folder / "karst/worlds/flat_0.karst", window;
    std::vector<std::string> environment;
    std::optional<Process> server, manager, game;
    ThreadPool jobs{1};
};

TEST_F(InAWindow, ThePhotoModeFliesACameraAndLeavesThePlayer) {
    start();
    const auto click = [&](int x, int y) {
        xdotool(fmt::format(
            "mousemove --window {} {} {} sleep 0.5 mousedown 1 sleep 0.5 mouseup 1 sleep 0.5",
            window, x, y));
    };
    const Image day = screenshot();
    xdotool("key F7");
    xdotool("keydown space sleep 1 keyup space");
    EXPECT_TRUE(eventually([&] {
        click(26, 64);   // The start of the hour's slider.
        click(26, 134);  // And of the size's.
        const Image night = screenshot();
        return night.width == 640 && night.at(9, 9).b < day.at(9, 9).b / 2;
    }));
    xdotool("key F7");
    EXPECT_GT(screenshot().at(9, 9).b, day.at(9, 9).b - 20);
    close_window();
    EXPECT_LT(saved_player().feet.y, 0.1);
}

TEST_F(InAWindow, WithNoVulkanItPlaysThroughOpenGl) {
    environment.emplace_back("VK_ICD_FILENAMES=/nonexistent");
    start();
    xdotool("key t");
    screenshot();
    xdotool("key s e t space 1 space 9 space 0 space b r i c k Return Escape");
    EXPECT_TRUE(eventually([&] {
        const Image view = screenshot();
        const Color sky = view.at(view.width / 2, 0),
                    grass = view.at(view.width / 2, view.height - 1);
        return sky.b > sky.r && grass.g > grass.b + 20;
    }));
    EXPECT_TRUE(eventually([&] { return saved({1, 9, 0}) != Material::air; }));
    close_window();
}

TEST_F(InAWindow, AGpuThatFailsEndsTheGameWithTheWorldSaved) {
    environment.insert(environment.end(),
                       {"LD_PRELOAD=" KARST_FAULTS, "KARST_FAULTS=" + folder / ""});
    int x = 0;
    for (const auto& [fault, cause] : {std::pair("device_lost", "the GPU stopped responding"),
                                       {"gpu_full", "the GPU ran out of memory"}}) {
        start();
        xdotool("key t");
        screenshot();
        xdotool(
            fmt::format("key s e t space {} space 9 space 0 space b r i c k Return Escape", ++x));
        EXPECT_TRUE(eventually([&] { return saved({x, 9, 0}) != Material::air; }));
        const std::string trigger = folder.write(fault, "");
        xdotool("key F2");
        const Outcome outcome = game->finish();
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err, AllOf(HasSubstr(cause), HasSubstr("the world is saved")));
        EXPECT_FALSE(std::filesystem::exists(world + "-wal"));
        std::filesystem::remove(trigger);
    }
}

TEST_F(InAWindow, WalkDigQuitAndFindTheHoleAgain) {
    use_settings("");
    start();
    hold_until("w", [&] { return saved_player().feet.z < 0; });
    xdotool("mousemove_relative 0 200");
    const Image lawn = screenshot();
    xdotool("click 1");
    EXPECT_TRUE(eventually([&] {
        return saved(voxel_at({saved_player().feet.x, -1, saved_player().feet.z})) == Material::air;
    }));
    close_window();

    const SavedPlayer player = saved_player();
    EXPECT_EQ(player.look.pitch, -90);
    const VoxelPos hole = voxel_at({player.feet.x, -1, player.feet.z});
    EXPECT_EQ(karst_program({"run", world},
                            "get " + std::to_string(hole.x) + " -1 " + std::to_string(hole.z))
                  .out,
              "{\"material\":\"air\",\"stain\":null}\n");
    start();
    const auto is_grass = [](const Image& picture) {
        const Color middle = picture.at(picture.width / 2, picture.height / 2);
        return middle.g > middle.r;
    };
    EXPECT_TRUE(is_grass(lawn));
    EXPECT_TRUE(eventually([&] { return !is_grass(screenshot()); }));
    close_window();
}

TEST_F(InAWindow, BuildsFromTheHotbarAndTheConsoleWithUndo) {
    start();
    xdotool("key t");
    screenshot();
    for (const char* word : {"tp", "0.5", "0", "0.5"})
        xdotool(std::string("key space type ") + word);
    xdotool("key Return Escape");
    screenshot();
    xdotool("mousemove_relative 0 80");
    screenshot();
    xdotool("key 7 click 3");
    const Material brick = load_recipe("flat").materials.require("brick", {});
    EXPECT_TRUE(eventually([&] { return saved({0, 0, -2}) == brick; }));
    xdotool("key z");
    EXPECT_TRUE(eventually([&] { return saved({0, 0, -2}) == Material::air; }));
    xdotool("key x f");
    hold_until("space", [&] { return saved_player().feet.y > 3; });
    game->signal(SIGTERM);
    expect_clean_exit();
    EXPECT_EQ(saved({0, 0, -2}), brick);
    EXPECT_TRUE(saved_player().flying);
}

TEST_F(InAWindow, BuildsAWallFromThePaletteAndPastesItTurned) {
    start();
    const auto type_after = [&](const std::string& key, const std::string& text) {
        xdotool("key " + key);
        screenshot();
        for (const std::string_view word : split(text, " "))
            xdotool(fmt::format("key space type {}", word));
        xdotool(key == "t" ? "key Return Escape" : "key Return");
        screenshot();
    };
    const auto place_at = [&](int x, int z) {
        type_after("t", fmt::format("tp {}.5 8 {}.5", x, z));
        xdotool("click 3");
        screenshot();
    };
    const auto shows = [&](VoxelPos p) {
        return eventually([&] {
            const World file(world, Access::read, jobs);
            return file.materials()[file.at(p)].name == "timber_frame";
        });
    };
    xdotool("key f mousemove_relative 0 200");
    type_after("i", "timber");
    xdotool("key q q q");
    place_at(0, 0);
    place_at(5, 0);
    ASSERT_TRUE(shows({5, 3, 0}));
    xdotool("key e");
    place_at(0, 0);
    place_at(5, 0);
    xdotool("key k u");
    place_at(10, 10);
    EXPECT_TRUE(shows({10, 0, 13}));
    close_window();
}

TEST_F(InAWindow, KeysGoByPositionAndCtrlFreesTheCursor) {
    ASSERT_EQ(tool("setxkbmap fr").status, 0);
    start();
    // X keycode 25 is the key above the home row that makes W on a US keyboard and Z on a French
    // one.
    hold_until("25", [&] { return saved_player().feet.z < 0; });
    xdotool("key Control_L");
    screenshot();
    xdotool("mousemove_relative 40 0");
    screenshot();
    xdotool("key Control_L");
    screenshot();
    xdotool("mousemove_relative 0 40");
    screenshot();
    close_window();
    EXPECT_EQ(saved_player().look.yaw, 0);
    EXPECT_EQ(saved_player().look.pitch, -20);
}

TEST_F(InAWindow, SurvivesResizingMinimisingAndFullScreen) {
    use_settings("");
    start();
    xdotool("key F3 F4 F5 windowsize " + window + " 300 200");
    EXPECT_TRUE(eventually([&] { return screenshot().width == 300; }));
    xdotool("windowsize " + window + " 1 1");
    EXPECT_TRUE(eventually([&] { return screenshot().width < 300; }));
    xdotool("windowsize --sync " + window + " 320 240");
    // How long it stays minimised is the point: the game must idle through several frames.
    xdotool("windowminimize --sync " + window + " sleep 0.5 windowactivate --sync " + window);
    EXPECT_TRUE(eventually([&] { return screenshot().width == 320; }));
    xdotool("key F11");
    EXPECT_TRUE(eventually([&] { return screenshot().width == 640; }));
    close_window();
    EXPECT_TRUE(load_settings(folder / "karst/settings.toml").full_screen);
}

TEST_F(InAWindow, SculptsAndFollowsTheRecipeFile) {
    start(folder.write("r.toml", rock_where("-y")));
    world = Path(*std::filesystem::directory_iterator(folder / "karst/worlds"))
                .replace_extension(".karst");
    xdotool("mousemove_relative 0 200");
    screenshot();
    xdotool("mousedown 1");
    EXPECT_TRUE(eventually([&] { return saved_player().feet.y < -3; }));
    xdotool("mouseup 1");
    screenshot();
    xdotool("key z Tab");
    EXPECT_TRUE(eventually([&] { return saved_player().feet.y == 0; }));
    folder.write("r.toml", rock_where("oops"));
    screenshot();
    folder.write("r.toml", "[materials.extra]\n" + rock_where("9 - y"));
    EXPECT_TRUE(eventually([&] { return saved_player().feet.y == 9; }));
    screenshot();
    close_window();
}

TEST_F(InAWindow, TheMenuChangesASettingAndQuits) {
    start();
    // The menu takes a key a frame, with a frame between; each screenshot waits for one.
    for (const std::string_view key :
         split("Escape Down Down Down Down Down Down Down Return Right Return Up Up Up Up Up Up",
               " ")) {
        xdotool("key " + std::string(key));
        screenshot();
        screenshot();
    }
    xdotool("key Return");
    expect_clean_exit();
    const Settings settings = load_settings(folder / "karst/settings.toml");
    EXPECT_GT(settings.fov, Settings{}.fov);
    EXPECT_EQ(settings.sensitivity, 0.5);
}

}  // namespace
}  // namespace karst
