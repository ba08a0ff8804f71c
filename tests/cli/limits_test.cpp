// Just past each limit that the manual states, and far past it, the program refuses within a cap on
// its memory.
#include <fmt/core.h>

#include "support/made_files.hpp"
#include "support/process.hpp"

namespace karst {
namespace {

class Limits : public testing::Test {
protected:
    void expect_refusal(std::vector<std::string> words, const std::string& about,
                        const std::string& input = "") {
        words.insert(words.begin(), KARST_PROGRAM);
        words.insert(words.end(), {"--threads", "2"});
        Process process({.words = words, .max_memory_bytes = 2'000'000'000});
        process.send(input);
        const Outcome outcome = process.finish();
        EXPECT_EQ(outcome.status, 2) << about << ": " << outcome.err;
        EXPECT_THAT(outcome.err, AllOf(HasSubstr(about), HasSubstr("\n  fix: ")));
    }
    void expect_refusal_of(const std::string& name, const std::string& bytes,
                           const std::string& about) {
        expect_refusal({"info", folder.write(name, bytes)}, about);
    }
    /// It takes no room on the disk.
    std::string huge(const std::string& name) {
        std::filesystem::resize_file(folder.write(name, ""), std::uintmax_t{8} << 30);
        return folder / name;
    }

    TempFolder folder;
};

/// `pattern` for each number from 0, with that and the next in it.
std::string times(int count, std::string_view pattern) {
    std::string text;
    for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i, i + 1);
    return text;
}

TEST_F(Limits, OfRecipes) {
    const std::string base = stone_where("-y");
    for (const auto& [more, about] : std::vector<std::pair<std::string, std::string>>{
             {std::string(1 << 20, '#'), "limit of 1 MiB"},
             {times(4100, "[materials.m{}]\n"), "limit of 4096 materials"},
             {times(65, "[[layers]]\nmaterial = 'brick'\ndepth = 1\n"), "limit of 64 layers"},
             {times(33, "[[regions]]\nmaterial = 'brick'\nwhere = 'x'\n"), "limit of 32 regions"},
             {times(129, "[[lodes]]\nmaterial = 'brick'\nscale = 3\nthreshold = 0\n"),
              "limit of 128 lodes"},
             {times(33,
                    "[[scatter]]\nmaterial = 'brick'\nshape = 'column'\nspacing = 9\nlength = "
                    "2\nradius = 1\n"),
              "limit of 32 scatter"},
             {times(33, "[[biomes]]\nname = 'b{}'\nwhere = 'x'\n"), "limit of 32 biomes"},
             {times(33, "[[stains]]\ncolor = '#000000'\nwhere = 'x'\n"), "limit of 32 stains"},
             {times(9, "[[treasure]]\n"), "limit of 8 treasure"},
             {times(9, "[[rooms]]\ny = {}00\nstyles = [{{ wall = 'brick' }}]\n")
                  .replace(14, 3, "0  "),
              "limit of 8 rooms"},
             {"[[rooms]]\nlevels = 257\nstyles = [{ wall = 'brick' }]", "from 1 to 256"},
             {"[prefabs.p]\nkey = { b = 'brick' }\nlayers = ['" + std::string(100000, 'b') + "']",
              "limit of 32 voxels a side"},
             {"[fields]\nf = '" + times(30000, "sin(x + {}) + ") + "1'",
              "limit of 16384 operations"},
             {"[fields]\nf = '" + std::string(400000, '(') + "'",
              "nest deeper than the limit of 200"},
             {"[fields]\n" + times(40000, "f{} = 'f{}'\n") + "f40000 = 1",
              "nest deeper than the limit of 200"},
             {"[fields]\nf = " + std::string(400000, '['), "nested value depth of 256"},
             {"[fields]\n" + times(300000, "a.") + "a = 1", "limit of 64 parts"},
             {"[fields]\nf = 'perlin(x, z, octaves = 1000000)'",
              "octaves must be a whole number from 1 to 16"},
             {"[materials.m]\ntexture = 'wide.png'", "is 100000 x 100000 pixels"},
             {"[materials.m]\ntexture = 'huge.png'", "limit of 32 MiB"}}) {
        folder.write("wide.png", png_file(100000, 8, 6, std::vector<std::string>(100000)));
        huge("huge.png");
        expect_refusal_of("r.toml", base + more, about);
    }
    for (int i = 0; i < 20; ++i)
        folder.write(fmt::format("{}.toml", i), fmt::format("extends = '{}.toml'", i + 1));
    expect_refusal({"info", folder / "0.toml"}, "limit of 8 deep");
}

TEST_F(Limits, OfScriptsAndFlags) {
    const std::string all = "-1073741824 -1073741824 -1073741824 1073741823 1073741823 1073741823";
    for (const auto& [line, about] : std::vector<std::pair<std::string, std::string>>{
             {"fill " + all + " air", "limit for an edit is 16384"},
             {"fill 0 0 0 831 831 831 air", "limit for an edit is 16384"},
             {"sphere 0 0 0 1e9 air", "limit for an edit is 16384"},
             {"stain 0 0 0 1e9 none", "limit for an edit is 16384"},
             {"blast 0 0 0 1e9", "limit for an edit is 16384"},
             {"count " + all, "limit for a count is 262144"},
             {"hash " + all, "limit for a hash is 262144"},
             {"ray 0 9 0 0 1 0 100001", "range 0 to 100000"},
             {"walk 1 0 3601", "range 0 to 3600"},
             {"tick 3601", "range 0 to 3600"},
             {"get 1073741826 0 0", "range -1073741824 to 1073741824"},
             {"say " + std::string(401, 'a'), "limit for a line of chat is 400"},
             {std::string(1 << 17, 'a'), "limit of 65536 bytes"}})
        expect_refusal({"run", "flat"}, about, line);
    expect_refusal({"run", "flat", huge("script.txt")}, "a binary file, and not a script");
    const std::string png = folder / "a.png", box = "-999999999,0,-999999999,999999999,9,999999999";
    expect_refusal({"shot", "flat", "-o", png, "--size", "8193x9"}, "range 1 to 8192");
    expect_refusal({"shot", "flat", "-o", png, "--view", "8193"}, "range 1 to 8192");
    expect_refusal({"map", "flat", "-o", png, "--box", box}, "limit is 8192 a side");
    expect_refusal({"export", "flat", "-o", folder / "a.glb", "--box", box}, "limit is 4194304");
    expect_refusal({"export", "flat", "-o", folder / "a.glb", "--box", box, "--tile", "32"},
                   "tiles, and the limit is 1048576");
    expect_refusal({"serve", "flat", "--players", "129"}, "range 1 to 128");
}

TEST_F(Limits, OfImports) {
    for (const char* name :
         {"a.vox", "a.schem", "a.mts", "a.png", "a.raw", "a.hgt", "a.asc", "a.3d"})
        expect_refusal({"import", huge(name), "-o", folder / "w.karst"},
                       "larger than the limit of 384 MiB");
    expect_refusal_of("b.vox", vox_file(vox_model({1 << 30, 1, 1}, {})), "allows 1 to 256 a side");
    expect_refusal_of("b.schem", schem_file(2, {9000, 1, 1}, {"a"}),
                      "9000 x 1 x 1, past the limits");
    expect_refusal_of("b.schem", schem_file(3, {8000, 8000, 8000}, {"a"}),
                      "8000 x 8000 x 8000, past the limits");
    expect_refusal_of("b.schem", deflated(std::string(std::size_t{400} << 20, 0), true),
                      "unpacks to more than the limit of 384 MiB");
    expect_refusal_of("b.mts", mts_file(4, {8000, 8000, 8000}, {"a"}),
                      "8000 x 8000 x 8000, past the limits");
    expect_refusal_of("b.asc", "ncols 16000\nnrows 16000\n1", "16000 samples, past the limits");
    expect_refusal_of("b.asc", "ncols 8000\nnrows 8000\n1", "it is truncated");
    expect_refusal(
        {"import", folder.write("b.png", png_file(16000, 16, 6, std::vector<std::string>(16000))),
         "-o", folder / "w.karst"},
        "16000 samples, past the limits");
    expect_refusal_of("blocks.toml", "[blocks]\n" + times(17000, "b{} = 'air'\n"),
                      "limit of 16384 block names");
}

}  // namespace
}  // namespace karst
