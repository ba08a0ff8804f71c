// What the commands that write files may replace, and what they leave behind.
#include "support/made_files.hpp"
#include "support/process.hpp"

namespace karst {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

class Outputs : public testing::Test {
protected:
    /// The command is refused, and every file in the folder is as it was.
    void expect_refused(const std::vector<std::string>& command, const std::string& why) {
        const auto files = [&] {
            std::map<Path, std::string> all;
            for (const auto& entry : std::filesystem::recursive_directory_iterator(folder / ""))
                all[entry] = entry.is_regular_file() ? contents(entry) : "";
            return all;
        };
        const auto before = files();
        const Outcome outcome = karst_program(command);
        EXPECT_EQ(outcome.status, 2) << command.back();
        EXPECT_THAT(outcome.err, HasSubstr(why));
        EXPECT_TRUE(files() == before) << command.back();
    }
    [[nodiscard]] std::vector<std::string> export_to(const std::string& name,
                                                     const std::string& world = "flat") const {
        return {"export", world, "--box", "0,-4,0,7,3,3", "-o", folder / name};
    }

    TempFolder folder;
    std::string picture = folder.write("h.png", png_file(2, 8, 0, {"ab", "cd"}));
};

TEST_F(Outputs, NoneReplacesAFileThatItsCommandRead) {
    const std::string recipe = folder / "mine.toml", why = "is read from this file";
    ASSERT_EQ(karst_program({"import", picture, "-o", recipe}).status, 0);
    expect_refused({"map", recipe, "-o", picture}, why);
    expect_refused({"shot", recipe, "-o", folder / "./h.png"}, why);
    expect_refused({"map", folder.write("child.toml", "extends = 'mine.toml'"), "-o", picture},
                   why);
    std::filesystem::create_hard_link(picture, folder / "same.png");
    expect_refused({"map", recipe, "-o", folder / "same.png"}, why);

    folder.write("hut.vox", vox_file(vox_model({1, 1, 1}, {{0, 0, 0, 1}})));
    expect_refused(
        export_to("hut.vox",
                  folder.write("huts.toml", stone_where("-y") + "[prefabs.hut]\nfile = 'hut.vox'")),
        why);
    EXPECT_EQ(karst_program({"map", "flat", "-o", picture}).status, 0);
}

TEST_F(Outputs, NoneReplacesAWorldByAnyName) {
    KARST_NEEDS_POSIX("symbolic links for every user");
    ASSERT_EQ(karst_program({"new", folder / "w.karst", "--recipe", "flat"}).status, 0);
    for (const char* name : {"link.png", "link.glb", "pair.mtl"})
        std::filesystem::create_symlink("w.karst", folder / name);
    expect_refused({"map", "flat", "-o", folder / "link.png"}, "a saved world");
    expect_refused(export_to("link.glb"), "a saved world");
    expect_refused(export_to("pair.obj"), "a saved world");
    expect_refused({"backup", folder / "w.karst", "-o", folder / "w.karst"}, "exists");
}

TEST_F(Outputs, AnObjReplacesItsOwnMaterialsAndTexturesAndNoOthers) {
    folder.write("chair.mtl", "newmtl oak\nKd 0.5 0.3 0.1\n");
    expect_refused(export_to("chair.obj"), "not as an earlier one left it");
    std::filesystem::create_directory(folder / "table_textures");
    ASSERT_EQ(karst_program(export_to("a.obj")).status, 0);
    const Path texture = *std::filesystem::directory_iterator(folder / "a_textures");
    folder.write("table_textures/" + texture.filename().string(), "mine");
    expect_refused(export_to("table.obj"), "not as an earlier one left it");

    folder.write("a_textures/notes.txt", "mine");
    ASSERT_EQ(
        karst_program(
            export_to("a.obj",
                      folder.write("r.toml",
                                   "[materials.tin]\n[terrain]\nmaterial = 'tin'\ndensity = 1")))
            .status,
        0);
    EXPECT_FALSE(std::filesystem::exists(texture));
    EXPECT_EQ(contents(folder / "a_textures/notes.txt"), "mine");
}

TEST_F(Outputs, ATileThatIsNowEmptyLosesItsFiles) {
    for (const char* density : {"1", "min(4 - x, y)"}) {
        auto command = export_to("t.obj", folder.write("r.toml", stone_where(density)));
        command.insert(command.end(), {"--tile", "4"});
        ASSERT_EQ(karst_program(command).status, 0);
    }
    EXPECT_THAT(folder.names(), UnorderedElementsAre("h.png", "r.toml", "t_0_0_0.obj",
                                                     "t_0_0_0.mtl", "t_0_0_0_textures"));
}

TEST_F(Outputs, OnlyKarstsOwnTilesAreRemovedAndEachIsNamed) {
    for (const std::string format : {".glb", ".obj", ".stl", ".vox"}) {
        const auto run = [&](const char* density) {
            auto command = export_to("t" + format, folder.write("r.toml", stone_where(density)));
            command.insert(command.end(), {"--tile", "4"});
            return karst_program(command);
        };
        ASSERT_EQ(run("1").status, 0);
        const std::string mine = folder.write("t_4_0_0" + format, "by hand");
        const Outcome outcome = run("-1");
        EXPECT_EQ(outcome.status, 0);
        EXPECT_THAT(
            outcome.err,
            AllOf(HasSubstr("t_0_0_0" + format + ": warning: this tile is empty now"),
                  HasSubstr("Karst did not write it"), HasSubstr("nothing in it to export")));
        EXPECT_EQ(contents(mine), "by hand");
        EXPECT_FALSE(std::filesystem::exists(folder / ("t_0_0_0" + format)));
    }
}

TEST_F(Outputs, ARepaintedTextureIsNeitherReplacedNorRemoved) {
    ASSERT_EQ(karst_program(export_to("a.obj")).status, 0);
    const Path texture = *std::filesystem::directory_iterator(folder / "a_textures");
    write_file(texture, contents(picture));
    expect_refused(export_to("a.obj"), "not as an earlier one left it");
    const std::string other = folder.write(
        "r.toml", "[terrain]\ndensity = '-y'\nmaterial = 'other'\n[materials.other]\n");
    ASSERT_EQ(karst_program(export_to("a.obj", other)).status, 0);
    EXPECT_EQ(contents(texture), contents(picture));
}

TEST_F(Outputs, AKilledExportLeavesNothingForGood) {
    Process slow({{KARST_PROGRAM, "export", "hills", "--box", "0,-32,0,9999,63,255", "--tile",
                   "256", "-o", folder / "t.stl"}});
    ASSERT_TRUE(slow.read_line() && slow.read_line());
    slow.kill();
    slow.finish();
    // As on a file system that has no unnamed files.
    folder.write(".karst-0123456789abcdef.tmp", "half");
    for (const auto& entry : std::filesystem::directory_iterator(folder / ""))
        std::filesystem::last_write_time(entry, entry.last_write_time() - std::chrono::minutes(2));
    ASSERT_EQ(karst_program(export_to("a.stl")).status, 0);
    EXPECT_THAT(folder.names(), testing::Each(testing::Not(StartsWith("."))));
    EXPECT_THAT(folder.names(), testing::Contains("h.png"));
}

TEST_F(Outputs, ASavedWorldNamesNoFolderOfItsOwnersAndOpensAnywhere) {
    std::filesystem::create_directories(folder / "private/recipes");
    folder.write("private/base.toml",
                 "extends = 'flat'\n[materials.grass]\ntexture = '../h.png'\n");
    const std::string recipe = folder.write(
        "private/recipes/mine.toml",
        "extends = '../base.toml'\n[materials.tile]\ntexture = '" + picture + "' # mine\n");
    ASSERT_EQ(karst_program({"new", folder / "w.karst", "--recipe", recipe}).status, 0);
    ThreadPool jobs(1);
    const Color color = World(load_recipe(recipe), jobs).materials()[Material{1}].side.color;
    std::filesystem::remove_all(folder / "private");
    std::filesystem::remove(picture);
    for (const std::string& secret :
         {Path(picture).parent_path().filename().string(), std::string("private")})
        EXPECT_EQ(contents(folder / "w.karst").find(secret), std::string::npos) << secret;
    const World world(folder / "w.karst", Access::read, jobs);
    EXPECT_EQ(world.recipe().source.name, "mine.toml");
    EXPECT_THAT(world.recipe().source.recipe, HasSubstr("# mine"));
    EXPECT_EQ(world.materials()[Material{1}].side.color, color);
}

}  // namespace
}  // namespace karst
