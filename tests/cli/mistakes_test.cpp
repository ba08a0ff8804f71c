// Mistakes that must not pass in silence, nor be blamed on something else.
#include <nlohmann/json.hpp>

#include "formats/png.hpp"
#include "support/gpu_test.hpp"
#include "support/made_files.hpp"
#include "support/process.hpp"

namespace karst {
namespace {

using nlohmann::json;

TEST(Mistakes, AMisspeltTableOfTheBaseIsToldWithTheNameThatWasMeant) {
    const TempFolder folder;
    const auto told = [&](const std::string& table) {
        return karst_program({"info", folder.write("r.toml", "extends = 'overworld'\n" + table)})
            .err;
    };
    for (const std::string name : {"dessert", "Desert"})
        EXPECT_THAT(told("[[biomes]]\nname = '" + name + "'\ncolor = '#ff0000'"),
                    AllOf(HasSubstr("r.toml:2: "), HasSubstr("write \"desert\""),
                          HasSubstr("leaves nothing for those after it")));
    EXPECT_THAT(told("[[scatter]]\nname = 'cactus'\nchance = 0.5"), HasSubstr("such as \"cacti\""));
    EXPECT_EQ(told("[[biomes]]\nname = 'desert'\ncolor = '#ff0000'"), "");
}

TEST(Mistakes, AFileIsKnownByWhatItHolds) {
    const TempFolder folder;
    const std::string key(32, 'a'), tiff = folder.write("x.dat", std::string("II*\0\1\1\1\1", 8));
    const Outcome keys = karst_program({"info", folder.write("k", "# mine\n\n" + key + "\n")});
    EXPECT_THAT(keys.out + keys.err, AllOf(HasSubstr("keys"), testing::Not(HasSubstr(key))));
    EXPECT_THAT(karst_program({"info", tiff}).err, HasSubstr("rename it to end in .tif"));
    EXPECT_THAT(karst_program({"run", "flat", tiff}).err,
                HasSubstr("a TIFF picture, and not a script"));
}

TEST(Mistakes, EachNameThatNothingUsesIsToldWithItsLineAndTheNearest) {
    const TempFolder folder;
    folder.write("h.asc", "ncols 1 nrows 1 5");
    const std::string recipe = folder.write(
        "r.toml",
        "extends = 'overworld'\n[fields]\npeak = 700\nland = 0.1\nhelper = 2\nidle = 'helper * x'\n"
        "[materials.snad]\ncolor = '#ff0000'\n[materials.marble]\n[heightmaps.isle]\nfile = "
        "'h.asc'\n");
    for (const auto& command : std::vector<std::vector<std::string>>{
             {"info", recipe}, {"run", recipe}, {"new", folder / "w.karst", "--recipe", recipe}}) {
        const Outcome outcome = karst_program(command);
        EXPECT_EQ(outcome.status, 0);
        EXPECT_THAT(
            outcome.err,
            AllOf(HasSubstr("r.toml:3: warning: nothing uses the field \"peak\"\n  fix: the "
                            "nearest name in use is \"peaks\""),
                  HasSubstr("r.toml:5: "), HasSubstr("r.toml:6: "), HasSubstr("write \"sand\""),
                  HasSubstr("the heightmap \"isle\""), testing::Not(HasSubstr("r.toml:4: ")),
                  testing::Not(HasSubstr("marble"))));
    }
    for (const std::string_view preset : preset_names())
        EXPECT_EQ(
            karst_program({"info", folder.write("copy.toml", recipe_text(std::string(preset)))})
                .err,
            "")
            << preset;
}

TEST(Mistakes, InfoTellsAFileAlikeInEitherCaseAndNamesOneThatItCannotRead) {
    const TempFolder lower, upper;
    ASSERT_EQ(karst_program({"new", lower / "w.karst", "--recipe", "flat"}).status, 0);
    for (const auto& [name, bytes, type] : std::vector<std::array<std::string, 3>>{
             {"w.karst", contents(lower / "w.karst"), "world"},
             {"r.toml", stone_where("-y"), "recipe"},
             {"settings.toml", "fov = 80", "settings"},
             {"blocks.toml", "[blocks]", "blocks"},
             {"h.png", png_file(1, 8, 0, {"a"}), "heightmap"},
             {"h.tif", tiff_file(1, 1, 8, 1, "a"), "heightmap"},
             {"h.r16", "ab", "heightmap"},
             {"m.mts", mts_file(4, {1, 1, 1}, {"a"}), "model"}}) {
        std::string shouted = name;
        for (std::size_t i = name.find('.') + 1; i < name.size(); ++i)
            shouted[i] = static_cast<char>(std::toupper(name[i]));
        for (const std::string& file : {lower.write(name, bytes), upper.write(shouted, bytes)})
            EXPECT_THAT(karst_program({"info", file, "--json"}).out,
                        StartsWith("{\"type\":\"" + type))
                << file;
    }
    EXPECT_THAT(karst_program({"info", lower.write("a.jpg", "\xff\xd8\xff\xe0" + big(16, 2) +
                                                                "JFIF" + big(0, 9))})
                    .err,
                HasSubstr("JPEG"));
    EXPECT_THAT(karst_program({"info", lower.write("a.bin", little({1, 2, 3, 70000, 5}))}).err,
                HasSubstr("binary"));
}

TEST(Mistakes, AnUnsignedSeedIsTheSignedOneOfTheSameBits) {
    const TempFolder folder;
    const std::string seed = "18446744073709551615";
    const auto seed_of = [](const std::vector<std::string>& command) {
        return json::parse(karst_program(command).out)["seed"];
    };
    EXPECT_EQ(seed_of({"info", "hills", "--json", "--seed", seed}), -1);
    EXPECT_THAT(
        karst_program({"info", folder.write("r.toml", "extends = 'hills'\nseed = " + seed)}).err,
        AllOf(HasSubstr("r.toml:2: "), HasSubstr("seed = \"" + seed + "\"")));
    EXPECT_EQ(seed_of({"info", folder.write("r.toml", "extends = 'hills'\nseed = '" + seed + "'"),
                       "--json"}),
              -1);
    EXPECT_EQ(karst_program({"info", "hills", "--seed", "18446744073709551616"}).status, 2);
}

TEST(Mistakes, TheSpawnIsInsideItsConditionOrElseThereIsAWarning) {
    const TempFolder folder;
    const auto start = [&](const std::string& where) {
        return karst_program(
            {"run", folder.write("r.toml", stone_where("-y") + "[spawn]\nwhere = '" + where + "'")},
            "where");
    };
    for (const int x : {100, -9000}) {
        for (const int radius : {25, 6, 2}) {
            const Outcome outcome =
                start("length(x - " + std::to_string(x) + ", z - 30) < " + std::to_string(radius));
            const json feet = json::parse(outcome.out)["position"];
            EXPECT_LT(std::hypot(feet[0].get<double>() - x, feet[2].get<double>() - 30), radius);
            EXPECT_EQ(outcome.err, "");
        }
    }
    EXPECT_THAT(start("x > 1e6").err, HasSubstr("warning: no ground has been found"));
}

TEST(Mistakes, AMapOfAFieldRunsFromDarkToLightOrSaysWhatIsMeant) {
    const TempFolder folder;
    const std::string png = folder / "m.png",
                      recipe = folder.write("r.toml",
                                            stone_where("ramp - y") + "[fields]\nramp = 'x * y'");
    const auto draw = [&](const char* field, const char* box) {
        return karst_program({"map", recipe, "--field", field, "--box", box, "-o", png});
    };
    for (const auto& [box, rises] :
         {std::pair{"0,1,0,39,9,19", true}, {"0,-9,0,39,-1,19", false}}) {
        ASSERT_EQ(draw("ramp", box).status, 0);
        Image image = decode_png(contents(png), 8192, png, {});
        ASSERT_EQ(image.pixels.size(), 800U);
        EXPECT_EQ(image.at(5, 9).g < image.at(35, 9).g, rises);
        EXPECT_EQ(image.at(20, 3).g, image.at(20, 15).g);
    }
    EXPECT_THAT(draw("rmap", "0,0,0,9,9,9").err, HasSubstr("\"ramp\""));
}

TEST(Mistakes, MapsShowEditsAtAnyScaleAndSlicesShowLiquids) {
    const TempFolder folder;
    const std::string world = folder / "w.karst", png = folder / "m.png";
    const auto reds = [&](std::vector<std::string> command) {
        command.insert(command.end(), {"-o", png});
        EXPECT_EQ(karst_program(command).status, 0);
        return std::ranges::count_if(decode_png(contents(png), 8192, png, {}).pixels,
                                     [](Color c) { return c.r > 100 && c.g < 20 && c.b < 20; });
    };
    const std::string recipe =
        folder.write("r.toml", "extends = 'overworld'\n[materials.marker]\ncolor = '#ff0000'\n");
    ASSERT_EQ(karst_program({"new", world, "--recipe", recipe}).status, 0);
    ASSERT_EQ(karst_program({"run", world},
                            "fill -200 700 -200 199 700 199 marker\nset 2000 700 0 marker")
                  .status,
              0);
    EXPECT_THAT(reds({"map", world}), AllOf(testing::Ge(32 * 32), testing::Le(36 * 36)));
    EXPECT_EQ(karst_program({"info", png, "--json"}).out.substr(0, 18), R"({"type":"picture",)");

    EXPECT_EQ(
        reds({"map",
              folder.write("pool.toml",
                           stone_where("-y") +
                               "[materials.lava]\nshape = 'liquid'\ncolor = '#ff0000'\n"
                               "[[regions]]\nmaterial = 'lava'\nwhere = 'abs(x) < 8 and y > -4'"),
              "--slice", "--box", "-16,-8,0,15,7,0"}),
        16 * 4);
}

using MistakenShot = GpuTest;

TEST_F(MistakenShot, FromInsideRockSaysSo) {
    const TempFolder folder;
    const auto shot_from = [&](const char* at) {
        return karst_program({"shot", "flat", "--at", at, "--view", "32", "--size", "16x16", "-o",
                              folder / "s.png"})
            .err;
    };
    EXPECT_THAT(shot_from("0,-20,0"), HasSubstr("warning: the eye is inside stone"));
    EXPECT_THAT(shot_from("0,2,0"), testing::Not(HasSubstr("warning")));
}

}  // namespace
}  // namespace karst
