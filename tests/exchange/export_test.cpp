#include "exchange/export.hpp"

#include <fmt/core.h>
#include <csignal>

#include "exchange/triangles.hpp"
#include "game/console.hpp"
#include "net/party.hpp"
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
    /// The .vox with Karst's own chunk renamed, so that it is skipped as any other program skips
    /// it.
    std::string as_others_see(const std::string& path) {
        std::string bytes = contents(path);
        return folder.write("plain.vox", bytes.replace(bytes.find("KRST"), 4, "SKIP"));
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
    std::vector<std::string> words = {"node", KARST_SOURCE "/tests/exchange/validate.cjs"};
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
    EXPECT_EQ(paste(copy.world, as_others_see(folder / "a.vox"), box.min).changed,
              written[0].count);
    box.for_each([&](VoxelPos p) {
        const MaterialInfo &own = test.world.materials()[test.world.at(p)],
                           &back = copy.world.materials()[copy.world.at(p)];
        ASSERT_EQ(
            std::tuple(back.shape, back.emit, back.top.color),
            std::tuple(own.shape, own.emit,
                       test.world.stain_at(p) != Stain::none ? Color{1, 2, 3} : own.top.color));
    });
}

TEST_F(Export, AVoxFileReadsBackAsItWasBuiltInItsOwnWorldAndInAnother) {
    TestWorld test(load_recipe("overworld")), other(recipe_from(rock_where("-y")));
    Console console(test.world);
    for (const char* line :
         {"fill 0 900 0 6 904 6 planks", "fill 1 900 1 5 903 5 air", "fill 2 901 0 4 902 0 glass",
          "set 3 900 3 torch", "set 1 900 1 poppy", "set 5 900 5 water", "stain 0 902 3 2 #ff0000",
          "sphere 11.3 903 3 2.6 limestone"})
        ASSERT_THAT(console.run(line, {}).value(), ContainsRegex("changed\":[1-9]"));
    const VoxelBox box{{-1, 897, -3}, {17, 909, 9}};
    const std::string file = write(test.world, box, "house.vox");
    const std::size_t materials = test.world.materials().size();
    const VoxelPos away{45, 3, -70};
    for (World* world : {&test.world, &other.world}) {
        paste(*world, file, box.moved(away).min);
        box.for_each([&](VoxelPos p) {
            const VoxelPos q = p.moved(away.x, away.y, away.z);
            const MaterialInfo &own = test.world.materials()[test.world.at(p)],
                               &back = world->materials()[world->at(q)];
            ASSERT_EQ(std::tuple(back.name, back.shape, back.emit, back.absorb, back.side.pattern,
                                 world->stain_at(q)),
                      std::tuple(own.name, own.shape, own.emit, own.absorb, own.side.pattern,
                                 test.world.stain_at(p)));
        });
        EXPECT_EQ(hash_voxels(*world, box.moved(away)), hash_voxels(test.world, box));
    }
    EXPECT_EQ(test.world.materials().size(), materials);

    Party party(rock_where("-y"));
    const auto guest = party.join("guest");
    paste(guest->world(), file, box.min);
    guest->world().catch_up(box);
    EXPECT_EQ(hash_voxels(guest->world(), box), hash_voxels(test.world, box));
}

TEST_F(Export, AVoxFileThatWasChangedElsewhereIsReadAsItNowIs) {
    const TestWorld test("1");
    std::string bytes = contents(write(test.world, {}, "a.vox"));
    bytes.replace(bytes.find("RGBA") + 12, 3, "\x12\x34\x56");
    TestWorld copy("-1");
    paste(copy.world, folder.write("a.vox", bytes), {});
    EXPECT_EQ(copy.world.materials()[copy.world.at({})].name, "vox_123456");
}

TEST_F(Export, EveryTriangleHasAnAreaAndNormalsThatAgreeWithItsWinding) {
    const auto expect_sound = [&](Recipe recipe, const VoxelBox& box, double tolerance) {
        const TestWorld test(std::move(recipe));
        const Glb glb(write(test.world, box, "a.glb", {.tolerance = tolerance}));
        int flat = 0, opposed = 0, all = 0;
        for (const auto& mesh : glb.json["meshes"]) {
            for (const auto& primitive : mesh["primitives"]) {
                const auto points = glb.items<glm::vec3>(primitive["attributes"]["POSITION"]),
                           normals = glb.items<glm::vec3>(primitive["attributes"]["NORMAL"]);
                const auto order = glb.indices(primitive["indices"]);
                for (std::size_t i = 0; i < order.size(); i += 3, ++all) {
                    const Vec3 a = points[order[i]],
                               face = glm::cross(Vec3(points[order[i + 1]]) - a,
                                                 Vec3(points[order[i + 2]]) - a);
                    flat += glm::length(face) < 1e-9;
                    for (std::size_t corner = 0; corner < 3; ++corner)
                        opposed += glm::dot(face, Vec3(normals[order[i + corner]])) < 0;
                }
            }
        }
        EXPECT_GT(all, 100);
        EXPECT_EQ(std::pair(flat, opposed), std::pair(0, 0)) << tolerance;
    };
    const VoxelBox cave{{-30, -10, -30}, {30, 10, 30}};
    for (const double tolerance : {0.0, 0.3}) {
        expect_sound(recipe_from(rock_where("0.35 - abs(y - 4 * perlin(x / 9, z / 9))")),
                     {{0, -6, 0}, {17, 6, 17}}, tolerance);
        expect_sound(recipe_from(rock_where("0.2 + perlin(x / 14, y / 14, z / 14)")), cave,
                     tolerance);
        expect_sound(load_recipe("ice-cave"), cave, tolerance);
    }
}

TEST_F(Export, SimplifyingSplitsOffNoBody) {
    const TestWorld test(load_recipe("overworld"));
    const VoxelBox box{{-100, -64, -100}, {99, 100, 99}};
    EXPECT_EQ(bodies_of(triangles_in(write(test.world, box, "a.stl", {.tolerance = 1}))),
              bodies_of(triangles_in(write(test.world, box, "b.stl"))));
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
    paste(copy.world, as_others_see(write(test.world, {{}, {599, 0, 0}}, "a.vox")), {});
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
        {{"export", "flat", "--box", box, "-o", folder / "a.fbx"}, ".3mf, .vox or .schem"},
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
    // Its temporary file has no name, but is among its open files.
    ASSERT_TRUE(eventually([&] {
        return std::ranges::any_of(
            std::filesystem::directory_iterator(fmt::format("/proc/{}/fd", stopped.id())),
            [&](const Path& link) {
                std::error_code closed;
                return std::filesystem::read_symlink(link, closed)
                    .string()
                    .starts_with(folder / "");
            });
    }));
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
              R"({"air":12,"dirt":12,"grass":12})"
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
