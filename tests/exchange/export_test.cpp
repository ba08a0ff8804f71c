#include "exchange/export.hpp"

#include <csignal>

#include "exchange/triangles.hpp"
#include "support/made_files.hpp"
#include "support/process.hpp"
#include "world/paste.hpp"
#include "world/queries.hpp"

namespace karst {
namespace {

using testing::ContainsRegex;

class Export : public testing::Test {
protected:
    std::string write(const World& world, const VoxelBox& box, const std::string& name,
                      ExportOptions options = {}) {
        options.box = box;
        options.path = folder / name;
        export_box(world, options, [&](const Exported& file) { written.push_back(file); });
        return folder / name;
    }
    /// Rock and blocks, with many voxels that touch at an edge alone.
    static Recipe jumble() {
        return recipe_from(
            rock_where("perlin(x / 2.3, y / 2.3, z / 2.3) + perlin(x / 9, y / 9, z / 9)") +
            "\n[[regions]]\nmaterial = 'brick'\nwhere = 'perlin(x / 7, y / 7, z / 7, seed = 3) > "
            "0.1'");
    }

    TempFolder folder;
    std::vector<Exported> written;
};

TEST_F(Export, BlocksAreClosedWhereTheyStandWithTheirOwnVolume) {
    const TestWorld test("perlin(x / 3.1, y / 3.1, z / 3.1) + (25 - y) / 40");
    for (const VoxelPos corner : {VoxelPos{-20, 10, 25}, {-700000, 10, 1000}}) {
        const VoxelBox box{corner, corner.moved(36, 29, 14)};
        const auto solid = static_cast<double>(count_voxels(test.world, box)[1]);
        for (const std::string name : {"a.glb", "a.obj", "a.stl"}) {
            const std::vector<Triangle> triangles = triangles_in(write(test.world, box, name));
            EXPECT_EQ(sheets_of(triangles), name == "a.stl" ? 1 : 2) << name;
            EXPECT_NEAR(volume_of(triangles), solid, name == "a.stl" ? solid / 200 : 1e-6) << name;
            for (const auto& [a, b, c] : triangles) {
                const Vec3 middle = (a + b + c) / 3.0,
                           out = glm::normalize(glm::cross(b - a, c - a)) * 0.25;
                if (glm::length(glm::cross(b - a, c - a)) < 0.9) continue;
                ASSERT_TRUE(box.contains(voxel_at(middle - out)) &&
                            test.world.at(voxel_at(middle - out)) != Material::air)
                    << name;
            }
        }
    }
}

TEST_F(Export, AFlatBoxIsTwelveTriangles) {
    const TestWorld test("-y");
    const std::vector<Triangle> triangles =
        triangles_in(write(test.world, {{3, -9, 4}, {22, 9, 13}}, "a.stl", {.is_local = true}));
    EXPECT_EQ(triangles.size(), 12);
    EXPECT_THAT(triangles, testing::Contains(testing::Contains(Vec3(20, 9, 10))));
}

TEST_F(Export, SmoothRockIsWithinCentimetresOfItsTrueSurface) {
    const TestWorld test(recipe_from(rock_where("12 - length(x - 3, y - 30, z)")));
    const VoxelBox box = VoxelBox{}.grown(50);
    const std::vector<Triangle> fine = triangles_in(write(test.world, box, "a.glb"));
    for (const Triangle& triangle : fine)
        ASSERT_NEAR(glm::distance(triangle[0], Vec3(3, 30, 0)), 12, 0.1);
    for (const char* name : {"b.glb", "b.stl"}) {
        const std::vector<Triangle> coarse =
            triangles_in(write(test.world, box, name, {.tolerance = 0.2}));
        EXPECT_LT(coarse.size(), fine.size() / 2) << name;
        EXPECT_NE(sheets_of(coarse), 0);
        EXPECT_NEAR(volume_of(coarse) / volume_of(fine), 1, 0.04);
    }
}

TEST_F(Export, RockAndBlocksTogetherPrintAsOneSolidThatAdmeshAccepts) {
    const TestWorld test(jumble());
    for (const double tolerance : {0.0, 0.1, 1.0}) {
        const std::string file =
            write(test.world, {{-13, -14, -15}, {20, 9, 8}}, "a.stl", {.tolerance = tolerance});
        EXPECT_EQ(sheets_of(triangles_in(file)), 1) << tolerance;
        if (!is_installed("admesh")) GTEST_SKIP() << "admesh is not installed";
        const std::string report = Process({{"admesh", file}}).finish().out;
        for (const std::string line :
             {"Total disconnected facets", "Degenerate facets", "Edges fixed", "Facets removed",
              "Facets added", "Facets reversed", "Backwards edges", "Normals fixed"})
            EXPECT_THAT(report, ContainsRegex(line + " *: *0[ \n]")) << tolerance;
    }
}

TEST_F(Export, TilesAreClosedAndTheirSidesCoincide) {
    const TestWorld test(jumble());
    write(test.world, {{-10, 0, 0}, {29, 19, 19}}, "t.glb", {.tile = 20});
    ASSERT_EQ(written.size(), 2);
    EXPECT_EQ(written[1].path.filename().string(), "t_10_0_0.glb");
    std::array<std::set<std::array<double, 2>>, 2> on_seam;
    for (std::size_t i = 0; i < 2; ++i) {
        const std::vector<Triangle> triangles = triangles_in(written[i].path.string());
        EXPECT_NE(sheets_of(triangles), 0);
        for (const Triangle& triangle : triangles) {
            for (const Vec3 p : triangle) {
                ASSERT_TRUE(i == 0 ? p.x <= 10 : p.x >= 10);
                // Where rock is solid on both sides, both tiles need the corner.
                const VoxelPos corner = voxel_at(p + 0.5);
                const bool is_shared =
                    VoxelBox{corner.moved(0, -1, -1), corner}
                        .clipped({{10, 0, 0}, {10, 19, 19}})
                        .any_of([&](VoxelPos q) {
                            return test.world.at(q) != Material::air &&
                                   test.world.at(q.moved(-1, 0, 0)) != Material::air;
                        });
                if (p.x == 10 && is_shared && p != glm::floor(p)) on_seam[i].insert({p.y, p.z});
            }
        }
    }
    EXPECT_GT(on_seam[0].size(), 30);
    EXPECT_EQ(on_seam[0], on_seam[1]);
}

TEST_F(Export, GnuParallelSpreadsTheSameTilesOverTwoJobs) {
    if (!is_installed("parallel")) GTEST_SKIP() << "GNU parallel is not installed";
    const TempFolder shared, home;
    const std::vector<std::string> words = {"export", "overworld", "--box", "-40,-24,-40,39,39,39",
                                            "--tile", "32",        "-o"};
    std::vector<std::string> whole = words,
                             spread = {"parallel", "--will-cite", "-j2", KARST_PROGRAM};
    whole.push_back(folder / "t.stl");
    spread.insert(spread.end(), words.begin(), words.end());
    spread.insert(spread.end(),
                  {shared / "t.stl", "--threads", "1", "--shard", "{}/2", ":::", "1", "2"});
    const Outcome one = karst_program(whole),
                  two = Process({spread, {"HOME=" + home / ""}}).finish();
    ASSERT_EQ(two.status, 0) << two.err;
    EXPECT_EQ(std::ranges::count(one.out, '\n'), std::ranges::count(two.out, '\n'));
    ASSERT_THAT(shared.names(), AllOf(testing::SizeIs(testing::Gt(9)),
                                      testing::UnorderedElementsAreArray(folder.names())));
    for (const std::string& name : folder.names())
        EXPECT_TRUE(contents(folder / name) == contents(shared / name)) << name;
}

TEST_F(Export, KhronosAcceptsEveryPresetAndAssimpReadsItsObj) {
    const std::string modules = KARST_BUILD "/node_modules";
    if (!is_installed("node") || !is_installed("assimp") ||
        !std::filesystem::exists(modules + "/gltf-validator"))
        GTEST_SKIP() << "the glTF validator or assimp is not installed";
    std::vector<std::string> words = {"node", KARST_SOURCE "/tests/exchange/validate.js"};
    for (const std::string_view preset : preset_names()) {
        TestWorld test(load_recipe(std::string(preset)));
        test.world.apply(
            {.region = Sphere{{}, 20}, .mode = Edit::Mode::stain, .stain = stain_of({200, 0, 9})});
        const VoxelBox box = VoxelBox{}.grown(28);
        words.push_back(write(test.world, box, fmt::format("{}.GLB", preset)));
        words.push_back(write(test.world, box, fmt::format("{} lit.glb", preset),
                              {.bakes_light = true, .tolerance = 0.1}));
        const Outcome read =
            Process({{"assimp", "info", write(test.world, box, "a b#.obj"), "--raw"}}).finish();
        EXPECT_THAT(read.out,
                    AllOf(ContainsRegex(fmt::format("Faces: +{}\n", written.back().count)),
                          ContainsRegex("a_b_-[0-9a-f]{8}_textures/")))
            << preset;
    }
    const Outcome outcome = Process({words, {"NODE_PATH=" + modules}}).finish();
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

TEST_F(Export, BakedLightFadesFromALampInItsColour) {
    TestWorld test(recipe_from(stone_where("1") + "\n[materials.lamp]\nemit = [25, 12, 0]"));
    test.fill({0, 0, 0}, {30, 2, 2}, "air");
    test.fill({0, 1, 1}, {0, 1, 1}, "lamp");
    const Glb glb(write(test.world, {{-2, -2, -2}, {40, 9, 9}}, "a.glb", {.bakes_light = true}));
    const auto& attributes = glb.json["meshes"][0]["primitives"][0]["attributes"];
    const auto positions = glb.items<glm::vec3>(attributes["POSITION"]);
    const auto colors = glb.items<std::array<std::uint16_t, 4>>(attributes["COLOR_0"]);
    const auto floor_at = [&](float x) {
        return colors.at(std::ranges::find(positions, glm::vec3(x, 0, 1)) - positions.begin());
    };
    EXPECT_GT(floor_at(2)[0], 4 * floor_at(2)[1]);
    EXPECT_GT(floor_at(2)[0], 4 * floor_at(12)[0]);
    EXPECT_TRUE(glb.json["materials"][0]["extensions"].contains("KHR_materials_unlit"));
}

TEST_F(Export, AVoxFileSplitsPast256AndComesBackTheSame) {
    TestWorld test(recipe_from(stone_where("perlin(x / 5, y / 5, z / 5)") +
                               "\n[materials.lamp]\ncolor = '#ffffff'\nemit = [28, 28, 28]"));
    const VoxelBox box{{-131, 5, -200}, {127, 7, 60}};
    test.fill({0, 5, 0}, {0, 5, 0}, "lamp");
    test.world.apply({.region = Sphere{{100, 6, -180}, 9},
                      .mode = Edit::Mode::stain,
                      .stain = stain_of({1, 2, 3})});
    const std::string bytes = contents(write(test.world, box, "a.vox"));
    EXPECT_THAT(bytes,
                AllOf(HasSubstr(vox_chunk("SIZE", little({256, 256, 3}))),
                      HasSubstr(vox_chunk("SIZE", little({3, 5, 3}))), HasSubstr("-3 72 6")));
    TestWorld copy("-1");
    EXPECT_EQ(paste(copy.world, folder / "a.vox", box.min).changed, written[0].count);
    box.for_each([&](VoxelPos p) {
        const MaterialInfo &own = test.world.materials()[test.world.at(p)],
                           &back = copy.world.materials()[copy.world.at(p)];
        ASSERT_EQ(
            std::tuple(back.shape, back.emit, back.top.color),
            std::tuple(own.shape, own.emit,
                       test.world.stain_at(p) != Stain::none ? Color{1, 2, 3} : own.top.color));
    });
}

TEST_F(Export, MoreColoursThanAPaletteHoldsGetNearOnes) {
    TestWorld test("1"), copy("-1");
    const auto color_at = [](int x) {
        return Color{static_cast<std::uint8_t>(x % 30 * 8), static_cast<std::uint8_t>(x / 30 * 8),
                     0};
    };
    for (int x = 0; x < 600; ++x)
        test.world.apply({.region = VoxelBox{{x, 0, 0}, {x, 0, 0}},
                          .mode = Edit::Mode::stain,
                          .stain = stain_of(color_at(x))});
    paste(copy.world, write(test.world, {{}, {599, 0, 0}}, "a.vox"), {});
    for (int x = 0; x < 600; ++x) {
        const Color color = copy.world.materials()[copy.world.at({x, 0, 0})].top.color;
        ASSERT_LE(std::hypot(color.r - color_at(x).r, color.g - color_at(x).g), 12);
    }
}

TEST_F(Export, BadUsageAndBadFilesLeaveNothing) {
    const TempFolder in;
    const std::string vox = in.write("a.vox", vox_file(vox_model({1, 1, 1}, {{0, 0, 0, 1}}))),
                      world = folder / "w.karst", box = "0,-4,0,4,4,4";
    const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
        {{"export", "flat", "-o", folder / "a.glb"}, "--box is required"},
        {{"export", "flat", "--box", box, "-o", folder / "a.fbx"}, ".glb, .obj, .stl or .vox"},
        {{"export", "flat", "--box", "0,9,0,4,9,4", "-o", folder / "a.obj"}, "nothing in it"},
        {{"export", "flat", "--box", "0,0,0,99999,99999,99999", "-o", folder / "a.glb"},
         "the limit is 4194304"},
        {{"export", "flat", "--box", "2000000,-1,0,2000001,0,0", "-o", folder / "a.stl"},
         "--local"},
        {{"export", "flat", "--box", box, "-o", folder / "a.stl", "--light"}, "only glTF"},
        {{"export", "flat", "--box", box, "-o", folder / "a.stl", "--shard", "1/2"}, "add --tile"},
        {{"export", "flat", "--box", box, "-o", folder / "a.stl", "--tile", "2", "--shard", "3/2"},
         "no shard 3 of 2"},
        {{"export", "flat", "--box", "0,0,0,999,999,999", "-o", folder / "a.stl", "--tile", "1"},
         "tiles, and the limit"},
        {{"import", in.write("a.txt", ""), "-o", world}, "does not import"},
        {{"import", in.write("b.vox", "VOX "), "-o", world}, "b.vox: it is truncated"},
        {{"import", in.write("c.vox", vox_file(vox_model({1, 1, 1}, {}))), "-o", world}, "empty"},
        {{"import", vox, "-o", folder / "a.toml"}, "ends in .karst"},
        {{"import", vox, "-o", world, "--spacing", "2"}, "only for a heightmap"},
        {{"import", vox, "-o", in.write("old.karst", "")}, "already exists"},
        {{"import", in.write("a.asc", "ncols 1 nrows 1 5"), "-o", world, "--height", "9"},
         "metres already"}};
    for (const auto& [arguments, message] : cases) {
        const Outcome outcome = karst_program(arguments);
        EXPECT_EQ(outcome.status, 2) << message;
        EXPECT_THAT(outcome.err, AllOf(HasSubstr(message), HasSubstr("\n  fix: ")));
    }
    EXPECT_THAT(folder.names(), testing::IsEmpty());
}

TEST_F(Export, AFullDiskOrAnInterruptLeavesNoFile) {
    KARST_NEEDS_POSIX("signals");
    Process full(
        {{KARST_PROGRAM, "export", "hills", "--box", "0,-64,0,99,99,99", "-o", folder / "a.glb"},
         {},
         4096});
    EXPECT_EQ(full.finish().status, 1);
    Process stopped({{KARST_PROGRAM, "export", "hills", "--box", "0,-64,0,9999,99,9999", "-o",
                      folder / "a.stl"}});
    ASSERT_TRUE(eventually([&] { return !folder.names().empty(); }));
    stopped.signal(SIGINT);
    EXPECT_THAT(stopped.finish().err, HasSubstr("interrupted"));
    EXPECT_THAT(folder.names(), testing::IsEmpty());
}

TEST_F(Export, TheProgramImportsAndDescribesWhatItExported) {
    ASSERT_EQ(
        karst_program({"export", "flat", "--box", "0,-2,0,2,5,3", "-o", folder / "A.VOX"}).status,
        0);
    EXPECT_THAT(karst_program({"info", folder / "A.VOX", "--json"}).out,
                StartsWith(R"({"type":"model","size":[3,8,4],"voxels":24,)"));
    ASSERT_EQ(
        karst_program({"import", folder / "A.VOX", "-o", folder / "w.karst", "--at", "-5,7,0"})
            .status,
        0);
    EXPECT_EQ(karst_program({"run", folder / "w.karst"}, "count -5 7 0 -3 9 3").out,
              R"({"air":12,"vox_6d9a45":12,"vox_85664a":12})"
              "\n");
    std::filesystem::create_directory(folder / "recipes");
    ASSERT_EQ(karst_program({"import", folder.write("h.asc", "ncols 1 nrows 1 5"), "-o",
                             folder / "recipes/h.toml"})
                  .status,
              0);
    EXPECT_THAT(contents(folder / "recipes/h.toml"), HasSubstr(R"(file = "../h.asc")"));
    EXPECT_THAT(karst_program({"run", folder / "recipes/h.toml"}, "where").out,
                HasSubstr(R"(,5.0,0.5],"grounded":true)"));
}

}  // namespace
}  // namespace karst
