// Prints, and light models.
#include <meshoptimizer.h>

#include "exchange/cells/cell_mesher.hpp"
#include "exchange/export.hpp"
#include "exchange/triangles.hpp"
#include "support/process.hpp"

namespace karst {
namespace {

constexpr const char* island_recipe = KARST_SOURCE "/examples/tutorial/island.toml";
constexpr const char* rough_hills =
    "20 * perlin(x / 40, z / 40, octaves = 3) + 4 * perlin(x / 7, y / 7, z / 7) - y";

class MadeModels : public testing::Test {
protected:
    std::string write(const World& world, const std::string& name, ExportOptions options) {
        options.path = folder / name;
        export_box(world, options, [&](const Exported& file) { last = file; });
        return folder / name;
    }
    std::vector<Triangle> print(const World& world, ExportOptions options) {
        options.is_print = true;
        std::vector<Triangle> triangles = triangles_in(write(world, "print.stl", options));
        EXPECT_EQ(sheets_of(triangles), 1);
        EXPECT_EQ(bodies_of(triangles), 1);
        return triangles;
    }

    /// The heights at which an upright line crosses them, in order.
    static std::vector<double> crossings(const std::vector<Triangle>& triangles, double x,
                                         double z) {
        std::vector<double> heights;
        for (const Triangle& t : triangles) {
            Vec3 weights{};
            for (int i = 0; i < 3; ++i) {
                const Vec3 a = t[(i + 1) % 3], b = t[(i + 2) % 3];
                weights[i] = (a.x - x) * (b.z - z) - (a.z - z) * (b.x - x);
            }
            if (glm::all(glm::greaterThan(weights, Vec3(0))) ||
                glm::all(glm::lessThan(weights, Vec3(0))))
                heights.push_back(glm::dot(weights, Vec3(t[0].y, t[1].y, t[2].y)) /
                                  (weights.x + weights.y + weights.z));
        }
        std::ranges::sort(heights);
        return heights;
    }

    TempFolder folder;
    Exported last;
};

TEST(CellGrid, AnyGridBecomesAManifoldByFillingAlone) {
    Random random(1);
    for (const double share : {0.1, 0.3, 0.5, 0.8}) {
        CellGrid grid({9, 8, 7}, {}, 1);
        grid.palette.resize(1);
        grid.box.for_each([&](VoxelPos p) {
            grid.depths[grid.index_of(p)] = density_at_depth(share - random.real());
        });
        const CellGrid before = grid;
        const std::int64_t filled = make_well_composed(grid);
        std::int64_t changed = 0;
        grid.box.grown(1).for_each([&](VoxelPos p) {
            changed += grid.is_solid(p) != before.is_solid(p) ? 1 : 0;
            ASSERT_TRUE(grid.is_solid(p) ? grid.box.contains(p) : !before.is_solid(p));
        });
        EXPECT_EQ(filled, changed);
        const CellMesh mesh = mesh_cells(grid, grid.box, {});
        // Round each vertex there is one ring of triangles.
        std::vector<std::map<std::uint32_t, std::uint32_t>> rings(mesh.positions.size());
        for (std::size_t i = 0; i < mesh.indices.size(); ++i) {
            const auto corner = [&](std::size_t n) {
                return mesh.indices[i - i % 3 + (i + n) % 3];
            };
            ASSERT_TRUE(rings[corner(0)].emplace(corner(1), corner(2)).second);
        }
        for (const auto& ring : rings) {
            std::size_t steps = 1;
            for (std::uint32_t v = ring.begin()->second; v != ring.begin()->first; v = ring.at(v))
                ++steps;
            ASSERT_EQ(steps, ring.size());
        }
    }
}

TEST_F(MadeModels, APrintJoinsPiecesDropsCrumbsFillsSealedCavesAndSaysSo) {
    TestWorld test("10 - y");
    test.fill({4, 20, 4}, {6, 22, 6}, "brick");
    test.fill({12, 20, 12}, {12, 20, 12}, "brick");
    test.fill({8, 2, 8}, {10, 4, 10}, "air");
    const std::vector<Triangle> triangles = print(test.world, {.box = {{0, 0, 0}, {19, 99, 19}}});
    EXPECT_THAT(last.print.value(), testing::FieldsAre(1, 1, 1, 1, 0));
    EXPECT_EQ(last.millimetres, Vec3(20, 20, 25));
    // The ground, a base of 2 mm, the piece, and its pillar.
    EXPECT_NEAR(volume_of(triangles), 4000 + 800 + 27 + 10, 1e-3);
}

TEST_F(MadeModels, NothingInAPrintIsThinnerThanTheNozzleAndItHasTheSizeAskedFor) {
    for (const auto ground : {stone_where, rock_where}) {
        // Sheets that thin out to nothing, on a wall.
        const TestWorld test(recipe_from(ground("max(3 - x, 1.5 - x / 40 - abs(y % 12 - 6.3))")));
        for (const double fit : {15, 40, 90}) {
            const std::vector<Triangle> triangles =
                print(test.world, {.box = {{0, 0, 0}, {79, 35, 19}}, .fit = fit});
            const Vec3 size = last.millimetres.value();
            EXPECT_NEAR(std::max({size.x, size.y, size.z}), fit, 1e-6);
            std::size_t sheets = 0;
            for (int step = 0; step < 50; ++step) {
                const std::vector<double> heights =
                    crossings(triangles, (step + 0.37) * size.x / 50, -size.y * 0.47);
                ASSERT_EQ(heights.size() % 2, 0);
                for (std::size_t i = 0; i < heights.size(); i += 2)
                    ASSERT_GE(heights[i + 1] - heights[i], 0.4) << fit << ' ' << step;
                sheets += heights.size() / 2 - 1;
            }
            EXPECT_GT(sheets, 30);
        }
    }
}

TEST_F(MadeModels, AWallOrAFloorThatIsThinnerThanACellIsThickenedAndNotLost) {
    TestWorld test("-y");
    test.fill({0, 0, 100}, {255, 19, 100}, "brick");
    print(test.world, {.box = {{0, -6, 0}, {255, 30, 255}}, .fit = 30});
    EXPECT_GT(last.millimetres->z, 1.5 + 24 * 30 / 256.0);
    EXPECT_GT(last.print->thickened, 100);
    EXPECT_EQ(last.print->joined, 0);
    const VoxelBox floor{{0, -1, 200}, {255, 10, 455}};
    print(test.world, {.box = floor, .fit = 30});
    for (const VoxelBox& box : {floor, VoxelBox{{200, -20, 200}, {4295, 200, 4295}}})
        EXPECT_THAT(
            crossings(triangles_in(write(test.world, "a.glb", {.box = box, .triangles = 100})),
                      222.3, 333.1),
            testing::ElementsAre(box.min.y, testing::DoubleNear(0, 9)));
    EXPECT_THAT(refusal([&] {
                    write(test.world, "a.glb",
                          {.box = {{200, 30, 200}, {4295, 200, 4295}}, .triangles = 100});
                }),
                HasSubstr("nothing in it"));
}

TEST_F(MadeModels, ACastIsTheAirOfACaveEvenWhereThatIsFinerThanThePrint) {
    const TestWorld test(recipe_from(rock_where("min(30 - y, length(y - 15, z - 20) - 3)")));
    const VoxelBox box{{0, 0, 0}, {199, 39, 39}};
    const std::vector<double> fine =
        crossings(print(test.world, {.box = box, .is_cast = true}), 30.3, -3.1);
    EXPECT_THAT(fine, testing::Pointwise(testing::DoubleNear(0.3), {0, 2, 4, 10}));
    EXPECT_EQ(last.print->joined, 1);
    print(test.world, {.box = box, .fit = 12, .is_cast = true});
    EXPECT_GT(last.print->detail, 6);
    EXPECT_NEAR(last.millimetres->x, 12, 1e-6);
    EXPECT_THAT(refusal([&] {
                    print(test.world, {.box = box.moved({0, 0, 99}), .is_cast = true});
                }),
                HasSubstr("no cave in it"));
}

TEST_F(MadeModels, APrintKeepsStairsAndSlabsAndMeetsABudget) {
    TestWorld test(load_recipe("flat"));
    test.world.adopt_materials({{{"step", "{ shape = 'slab' }"}}});
    test.fill({2, 0, 2}, {5, 0, 5}, "step");
    EXPECT_NEAR(volume_of(print(test.world, {.box = {{0, -2, 0}, {9, 9, 9}}})), 200 + 200 + 8,
                1e-3);
    EXPECT_THAT(print(TestWorld(recipe_from(rock_where(rough_hills))).world,
                      {.box = VoxelBox{}.grown(30), .triangles = 900})
                    .size(),
                testing::Eq(900));
}

TEST_F(MadeModels, PrusaSlicerRepairsNothingAndSlices) {
    if (!is_installed("prusa-slicer")) GTEST_SKIP() << "prusa-slicer is not installed";
    const auto slicer = [&](std::vector<std::string> words) {
        words.insert(words.begin(), {"prusa-slicer", "--datadir", folder / "settings"});
        return Process({words}).finish();
    };
    for (const std::vector<std::string>& job : std::vector<std::vector<std::string>>{
             {island_recipe, "--box", "-140,-6,-140,139,90,139", "--print", "--liquids", "-o",
              folder / "a.3mf"},
             {"overworld", "--box", "-40,-30,-40,39,80,39", "--print", "-o", folder / "a.stl"},
             {"ice-cave", "--box", "-30,-20,-30,29,20,29", "--cast", "-o", folder / "b.stl"}}) {
        std::vector<std::string> words = {"export", "--fit", "50"};
        words.insert(words.end(), job.begin(), job.end());
        ASSERT_THAT(karst_program(words).out, HasSubstr(R"("changed":{"detail":)"));
        const std::string about = slicer({"--info", job.back()}).out;
        EXPECT_THAT(about,
                    AllOf(HasSubstr("manifold = yes"), HasSubstr("number_of_parts =  1\n"),
                          testing::ContainsRegex("size_. = (50.0000|49.9999)"),
                          testing::Not(testing::ContainsRegex(
                              "degenerate|_fixed|_removed|_reversed|backwards|open_edges"))));
    }
    const Outcome sliced = slicer({"--export-gcode", folder / "a.3mf", "-o", folder / "a.gcode"});
    EXPECT_EQ(sliced.status, 0) << sliced.err;
    EXPECT_THAT(contents(folder / "a.gcode"), HasSubstr("; filament used"));
}

TEST_F(MadeModels, A3mfIsAnArchiveOfXmlWithItsUnitAndColours) {
    if (!is_installed("python3")) GTEST_SKIP() << "python3 is not installed";
    TestWorld test(recipe_from(stone_where("-y") + "\n[materials.'<r&d>']\ncolor = '#c01020'"));
    test.fill({1, 0, 1}, {2, 1, 2}, "<r&d>");
    const auto read = [&](ExportOptions options) {
        options.box = {{0, -2, 0}, {7, 3, 3}};
        return Process(
                   {{"python3", "-c",
                     "import sys, zipfile, xml.etree.ElementTree as x\n"
                     "z = zipfile.ZipFile(sys.argv[1]); m = [x.fromstring(z.read(n)) for n in "
                     "z.namelist()][2]\n"
                     "c = [b.get('displaycolor') for b in m.findall('.//{*}base')]\n"
                     "print(m.get('unit'), max(float(v.get('x')) for v in "
                     "m.findall('.//{*}vertex')),"
                     " '#c01020' in {c[int(t.get('p1'))] for t in m.findall('.//{*}triangle')})",
                     write(test.world, "a.3mf", options)}})
            .finish()
            .out;
    };
    EXPECT_EQ(read({}), "meter 8.0 True\n");
    EXPECT_EQ(read({.fit = 120}), "millimeter 120.0 True\n");
    EXPECT_EQ(read({.fit = 60, .is_print = true}), "millimeter 60.0 True\n");
}

TEST_F(MadeModels, ALightModelMeetsItsBudgetClosedAndCloseToTheGround) {
    for (const auto ground : {stone_where, rock_where}) {
        const TestWorld test(recipe_from(ground("30 * perlin(x / 60, z / 60, octaves = 3) - y")));
        const VoxelBox box{{-50, -30, 7}, {49, 40, 86}};
        const std::vector<Triangle> full =
            triangles_in(write(test.world, "full.stl", {.box = box}));
        std::vector<Triangle> light;
        for (const std::size_t budget : {12, 50, 301, 2000, 4000}) {
            light = triangles_in(write(test.world, budget < 999 ? "a.obj" : "a.glb",
                                       {.box = box, .triangles = budget}));
            EXPECT_EQ(light.size(), budget / 2 * 2);
            EXPECT_EQ(sheets_of(light), 1);
        }
        Random random(1);
        for (int i = 0; i < 200; ++i) {
            const double x = random.real(-49, 49), z = random.real(8, 86);
            ASSERT_THAT(crossings(light, x, z),
                        testing::Pointwise(testing::DoubleNear(1.25), crossings(full, x, z)));
        }
    }
}

TEST_F(MadeModels, AWideLightModelHasTheHorizonsGroundItsColoursAndPlayersEdits) {
    TestWorld test(
        recipe_from("[terrain]\ndensity = '20 - x / 50 - y'\nmaterial = 'turf'\nflood = { y = -1, "
                    "material = 'sea' }\n[materials]\n"
                    "turf = { color = '#00ff00' }\nsea = { shape = 'liquid', color = '#0000ff' "
                    "}\nbrick = { color = '#ff0000' }"));
    test.fill({-80, 0, -80}, {80, 120, 80}, "brick");
    const std::string path = write(
        test.world, "a.glb",
        {.box = {{-2000, -40, -2000}, {1999, 199, 1999}}, .triangles = 9000, .is_surface = true});
    const std::vector<Triangle> triangles = triangles_in(path);
    EXPECT_THAT(crossings(triangles, -1000.3, 5), testing::ElementsAre(testing::DoubleNear(40, 1)));
    EXPECT_THAT(crossings(triangles, 1700.3, 5), testing::ElementsAre(testing::DoubleNear(0, 1)));
    EXPECT_THAT(crossings(triangles, 0.3, 5), testing::ElementsAre(testing::DoubleNear(121, 10)));
    const Glb glb(path);
    const auto& attributes = glb.json["meshes"][0]["primitives"][0]["attributes"];
    const auto positions = glb.items<glm::vec3>(attributes["POSITION"]);
    const auto colors = glb.items<std::array<std::uint8_t, 4>>(attributes["COLOR_0"]);
    for (std::size_t i = 0; i < positions.size(); ++i) {
        const auto strongest =
            std::max_element(colors[i].begin(), colors[i].end() - 1) - colors[i].begin();
        if (positions[i].y > 100 || positions[i].x < -200 || positions[i].x > 1100) {
            ASSERT_EQ(strongest, positions[i].y > 100 ? 0 : positions[i].x < 0 ? 1 : 2);
        }
    }
}

TEST_F(MadeModels, TheSurfaceAloneLacksTheSidesAndTheDark) {
    TestWorld test("10 - y");
    test.fill({4, 2, 4}, {12, 5, 12}, "air");
    for (const std::size_t budget : {0, 500}) {
        const std::vector<Triangle> triangles = triangles_in(
            write(test.world, "a.glb",
                  {.box = {{}, {19, 19, 19}}, .triangles = budget, .is_surface = true}));
        double area = 0;
        for (const auto& [a, b, c] : triangles) area += glm::length(glm::cross(b - a, c - a)) / 2;
        EXPECT_NEAR(area, 400, 1e-3);
        EXPECT_THAT(crossings(triangles, 8.3, 8.1), testing::ElementsAre(10));
    }
}

TEST_F(MadeModels, MoreSimplificationNeverGivesMoreTriangles) {
    const TestWorld test(recipe_from(rock_where(rough_hills)));
    std::vector<std::int64_t> counts;
    for (const double tolerance : {0.0, 0.01, 0.05, 0.06, 0.2, 0.5, 0.51, 1.0, 2.0, 4.0, 16.0}) {
        write(test.world, "a.stl", {.box = VoxelBox{}.grown(24), .tolerance = tolerance});
        counts.push_back(last.count);
    }
    EXPECT_TRUE(std::ranges::is_sorted(counts, std::greater())) << testing::PrintToString(counts);
    EXPECT_LT(counts.back(), counts[0] / 3);
}

TEST_F(MadeModels, ACompressedModelUnpacksToTheSameTrianglesAndKhronosAcceptsAll) {
    const TestWorld test(recipe_from(rock_where(rough_hills)));
    std::vector<std::string> words = {"node", KARST_SOURCE "/tests/exchange/validate.cjs"};
    for (const std::size_t budget : {0, 6000}) {
        const VoxelBox box = VoxelBox{}.grown(30);
        const std::string plain = words.emplace_back(
            write(test.world, std::to_string(budget) + ".glb", {.box = box, .triangles = budget}));
        Glb glb(
            words.emplace_back(write(test.world, std::to_string(budget) + "packed.glb",
                                     {.box = box, .triangles = budget, .is_compressed = true})));
        EXPECT_LT(glb.bytes.size(), contents(plain).size() / 2);
        const std::size_t start = 28 + value_at<std::uint32_t>(glb.bytes, 12);
        std::string unpacked(glb.json["buffers"][1]["byteLength"].get<std::size_t>(), '\0');
        for (const auto& view : glb.json["bufferViews"]) {
            if (!view.contains("extensions")) continue;
            const auto& source = view["extensions"]["EXT_meshopt_compression"];
            const auto* bytes = reinterpret_cast<const unsigned char*>(
                &glb.bytes[start + source["byteOffset"].get<std::size_t>()]);
            const bool is_indices = source["mode"] == "TRIANGLES";
            ASSERT_EQ(bytes[0], is_indices ? 0xe1 : 0xa0);
            ASSERT_EQ(
                (is_indices
                     ? static_cast<int (*)(void*, std::size_t, std::size_t, const unsigned char*,
                                           std::size_t)>(meshopt_decodeIndexBuffer)
                     : meshopt_decodeVertexBuffer)(&unpacked[view["byteOffset"].get<std::size_t>()],
                                                   source["count"], source["byteStride"], bytes,
                                                   source["byteLength"]),
                0);
        }
        const std::vector<Triangle> before = triangles_in(plain),
                                    after = triangles_in(folder.write(
                                        "unpacked.glb", glb.bytes.substr(0, start) + unpacked));
        EXPECT_EQ(after.size(), before.size());
        EXPECT_NEAR(volume_of(after), volume_of(before), 1e-6);
    }
    words.push_back(
        write(test.world, "print.glb", {.box = VoxelBox{}.grown(9), .fit = 50, .is_print = true}));
    if (!is_installed("node") ||
        !std::filesystem::exists(KARST_BUILD "/node_modules/gltf-validator"))
        GTEST_SKIP() << "Khronos's validator is not installed";
    const Outcome outcome = Process({words, {"NODE_PATH=" KARST_BUILD "/node_modules"}}).finish();
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

TEST_F(MadeModels, FlagsThatDoNotGoTogetherAreRefusedBeforeAnyWork) {
    for (const auto& [flags, message] :
         std::vector<std::pair<std::vector<std::string>, std::string>>{
             {{"a.stl", "--compress"}, "only glTF can be compressed"},
             {{"a.vox", "--print"}, "a .vox file has no triangles"},
             {{"a.stl", "--print", "--surface"}, "a print must be closed"},
             {{"a.stl", "--fit", "50", "--tile", "8"}, "each tile would get a scale of its own"},
             {{"a.stl", "--print", "--fit", "3"}, "under 10 widths of the nozzle"},
             {{"a.stl", "--nozzle", "0.2"}, "this is only for a print"},
             {{"a.glb", "--triangles", "3"}, "range 12 to 2000000"}}) {
        std::vector<std::string> words = {"export",       "flat", "--box",
                                          "0,-9,0,9,9,9", "-o",   folder / flags[0]};
        words.insert(words.end(), flags.begin() + 1, flags.end());
        const Outcome outcome = karst_program(words);
        EXPECT_EQ(outcome.status, 2);
        EXPECT_THAT(outcome.err, HasSubstr(message));
    }
    EXPECT_THAT(folder.names(), testing::IsEmpty());
}

}  // namespace
}  // namespace karst
