// Questions for the recipe, sweeps and bodies, files, and cancelling.

#ifdef __linux__
#include <sys/resource.h>
#endif

#include <thread>

#include "api/api_support.hpp"

namespace api_test {
namespace {

TEST(ApiQueries, AColumnIsTheTopOfTheGeneratedGround) {
    const std::string rest = R"toml(
carve = "3 - length(x - 20, y - 2)"
flood = { y = -2, material = "wet", where = "z < 40" }
floor = { y = -9, material = "brick" }
[materials.wet]
shape = "liquid"
[materials.turf]
[[layers]]
material = "turf"
depth = 2
where = "z > 10"
[[lodes]]
material = "air"
scale = 5
threshold = 0.4
[[biomes]]
name = "east"
where = "x / 40"
color = "#000000"
[[biomes]]
name = "west"
color = "#ffffff"
)toml";
    World world = World::from_text(
        "[materials.stone]\n[materials.brick]\n[terrain]\nmaterial = 'stone'\n"
        "density = '14 * perlin(x / 17, z / 17) + 9 * perlin(x / 7, y / 5, z / 7) - y'" +
        rest);
    std::vector<karst_column> columns(std::size_t{50} * 45);
    world.column_grid({0.5, 0.5}, {1, 1}, {50, 45}, columns);
    std::set<std::uint32_t> seen;
    for (int i = 0; i < std::ssize(columns); ++i) {
        const int x = i % 50, z = i / 50;
        const karst_column& column = columns[i];
        const karst_hit hit = world.ray({x + 0.5, 99, z + 0.5}, {0, -1, 0}, 200).value();
        ASSERT_NEAR(column.height, hit.voxel[1] + 1, 0.5) << x << " " << z;
        ASSERT_EQ(column.material, hit.material) << x << " " << z;
        ASSERT_EQ(column.water == -1.125,
                  world.at({x, hit.voxel[1] + 1, z}) == world.material("wet"));
        ASSERT_EQ(world.biomes().at(column.biome), x >= 20 ? "east" : "west");
        ASSERT_TRUE(i % 97 != 0 || world.column(x + 0.5, z + 0.5).height == column.height);
        seen.insert(column.material);
    }
    EXPECT_EQ(seen.size(), 3);
}

TEST(ApiQueries, TheConsoleGivesSurfacesAndFields) {
    World world =
        World::from_text("[fields]\nslope = 'x / 4 + 40'\n" + karst::stone_where("slope - y"));
    EXPECT_EQ(world.command("surface 5 0"),
              R"({"height":41.375,"material":"stone","water":null,"biome":null})");
    EXPECT_EQ(world.command("field slope -3 0 0"), R"({"value":39.375})");
    EXPECT_THAT(refusal_of([&] { world.command("field slop 0 0 0"); }),
                HasSubstr(R"(write "slope")"));
    EXPECT_EQ(World("flat").command("surface -1000000000 7"),
              R"({"height":0.0,"material":"grass","water":null,"biome":null})");
    for (const char* density : {"1", "-1", "sin(y) - 0.999999 - abs(x)", "perlin(x, y, z) - 0.99"})
        EXPECT_TRUE(
            std::isnan(World::from_text(karst::stone_where(density)).column(0.5, 0.5).height))
            << density;
}

TEST(ApiQueries, AFieldIsTheSameAtPointsAndOnAGrid) {
    World world("overworld");
    EXPECT_THAT(world.fields(), testing::IsSupersetOf({"ground", "forest"}));
    World own =
        World::from_text("[fields]\nf = 'x + 10 * y + 100 * z'\n" + karst::stone_where("f"));
    const Cell size = {35, 260, 3};
    std::vector<double> grid(std::size_t{35} * 260 * 3);
    own.field_grid("f", {1, 2, 3}, {0.5, -1, 2}, size, grid);
    std::vector<Point> points;
    karst::VoxelBox{{}, {34, 259, 2}}.for_each([&](karst::VoxelPos p) {
        const Point& at = points.emplace_back(Point{1 + p.x * 0.5, 2.0 - p.y, 3.0 + 2 * p.z});
        ASSERT_EQ(grid[points.size() - 1], at[0] + 10 * at[1] + 100 * at[2]);
    });
    EXPECT_EQ(own.field_points("f", points), grid);
    EXPECT_THAT(refusal_of([&] {
                    own.field_grid("f", {}, {1e9, 0, 0}, size, grid);
                }),
                HasSubstr("past the world's edge"));
}

TEST(ApiQueries, ABoxSlidesAlongWhatItTouchesAndStopsAtWhatItMeets) {
    World world("flat");
    world.fill({9, 0, 2, 9, 0, 2}, world.material("brick"));
    const karst_hit hit = world.sweep({0, 1, 0.5}, {2, 2, 3.1}, {20, 0, 0}).value();
    EXPECT_EQ(std::tuple(hit.distance, hit.normal[0], hit.voxel[2], hit.material),
              std::tuple(8, -1, 2, world.material("brick")));
    EXPECT_FALSE(world.sweep({0, 1, 0.5}, {2, 2, 3}, {20, 0, 0}));
    EXPECT_FALSE(world.sweep({0, 1, 0}, {2, 2, 2}, {0, 5, 0}));
    EXPECT_EQ(world.sweep({0, 1, 0}, {2, 2, 2}, {3, -4, 0}).value().normal[1], 1);
    EXPECT_NEAR(world.sweep({0, 801, 0}, {0.01, 2, 0.01}, {0, -1000, 0}).value().distance, 800,
                1e-9);
    EXPECT_EQ(triple(world.sweep({0, 0, 0}, {1, 1, 1}, {0, 5, 0}).value().normal), glm::dvec3(0));
}

TEST(ApiQueries, ASweepOverSmoothRockEndsJustWhereTheBoxWouldBeginToOverlap) {
    World slope = World::from_text(karst::rock_where("x / 2 - y"));
    EXPECT_NEAR(slope.sweep({0, 10, 0}, {4, 2, 1}, {0, -20, 0}).value().distance, 8, 0.03);
    World world = World::from_text(karst::rock_where("3 * perlin(x / 6, y / 6, z / 6) - y"));
    karst::Random random(1);
    for (int round = 0; round < 40; ++round) {
        const Point from = {random.real(-9, 9), 9, random.real(-9, 9)},
                    size = {random.real(0.1, 3), random.real(0.1, 3), random.real(0.1, 3)},
                    motion = {random.real(-20, 20), -20, random.real(-20, 20)};
        const karst_hit hit = world.sweep(from, size, motion).value();
        const auto overlaps_at = [&](double metres) {
            const glm::dvec3 at =
                triple(from.data()) + glm::normalize(triple(motion.data())) * metres;
            return world.sweep({at.x, at.y, at.z}, size, {}).has_value();
        };
        for (int step = 0; step <= 20; ++step)
            ASSERT_FALSE(overlaps_at((hit.distance - 0.002) * step / 20));
        ASSERT_TRUE(overlaps_at(hit.distance + 0.005));
        ASSERT_LT(glm::dot(triple(hit.normal), triple(motion.data())), 0);
    }
}

TEST(ApiQueries, ABodyFitsWhatItsSizeDoesAndRestsOnAnyGround) {
    World world("flat");
    world.fill({5, 0, -20, 5, 9, 20}, world.material("brick"));
    world.fill({5, 0, 0, 5, 0, 0}, KARST_AIR);
    const auto walked = [&](double width, double height) {
        karst_body body{.feet = {-4, 0, 0.5}, .width = width, .height = height};
        world.move(body, {1, 0}, 0, 4);
        return body.feet[0];
    };
    EXPECT_GT(walked(0.9, 0.9), 9);
    EXPECT_NEAR(walked(0, 0), 4.7, 1e-6);
    EXPECT_NEAR(walked(3, 0.5), 3.5, 1e-6);
    EXPECT_GT(walked(4, 31), 9) << "a giant steps over the wall";
    World rock = World::from_text(karst::rock_where("0.3 - y"));
    for (const auto& [width, height] : {std::pair{0.1, 0.1}, {3.0, 0.5}, {0.3, 4.0}, {4.0, 6.0}}) {
        karst_body body{.feet = {0, 3, 0}, .width = width, .height = height};
        rock.move(body, {1, 0}, 0, 1);
        EXPECT_NEAR(body.feet[1], 0.3, 0.03) << width;
        EXPECT_NEAR(body.feet[0], 4.3, 0.1) << width;
        EXPECT_EQ(body.grounded, 1) << width;
    }
}

TEST(ApiFiles, ARecipeInMemoryHasItsFilesAndNoOthers) {
    const karst::TempFolder folder;
    const std::string base = karst::stone_where("knoll(x, z) - y") +
                             "[heightmaps.knoll]\nfile = 'k.asc'",
                      grid = "ncols 2\nnrows 2\ncellsize 1\n7 7\n7 7";
    const std::vector<karst_file> files = {{"parts/base.toml", base.data(), base.size()},
                                           {"./parts/k.asc", grid.data(), grid.size()}};
    EXPECT_NEAR(World::from_memory("extends = 'parts/base.toml'", files).column(1, 1).height, 7,
                1e-6);
    EXPECT_EQ(World::from_memory("extends = 'flat'", {}).column(0, 0).height, 0);
    const std::string on_disk = folder.write("base.toml", karst::stone_where("-y"));
    EXPECT_THAT(refusal_of([&] { World::from_memory("extends = '" + on_disk + "'", files); }),
                testing::AllOf(HasSubstr("<recipe>:1"), HasSubstr("not among the files")));
}

TEST(ApiFiles, AReaderStandsInForTheDisk) {
    using Files = std::map<std::string, std::string>;
    Files files = {{"lands/own.toml", "extends = '../parts/base.toml'"},
                   {"lands/bad.toml", "extends = 'flat'\n\nseed = 'x'"},
                   {"lands/lone.toml", "\nextends = 'gone.toml'"},
                   {"parts/base.toml", karst::stone_where("5 - y")}};
    const auto open = [&](const char* path) {
        return World::from_reader(
            path,
            [](void* user, const char* wanted, std::size_t* size) -> const void* {
                const auto file = static_cast<Files*>(user)->find(wanted);
                if (file == static_cast<Files*>(user)->end()) return nullptr;
                *size = file->second.size();
                return file->second.data();
            },
            &files);
    };
    EXPECT_NEAR(open("lands/own.toml").column(1, 1).height, 5, 1e-6);
    EXPECT_THAT(refusal_of([&] { open("lands/bad.toml"); }), HasSubstr("lands/bad.toml:3"));
    EXPECT_THAT(refusal_of([&] { open("lands/lone.toml"); }),
                testing::AllOf(HasSubstr("lands/lone.toml:2"), HasSubstr("no such file")));
    EXPECT_THAT(refusal_of([&] { open("flat"); }), HasSubstr("flat: there is no such file"));
}

TEST(ApiFiles, AMaterialOfTheCatalogComesWhenItIsUsed) {
    World world("flat", {.flags = KARST_RECORD_EDITS}), copy("flat");
    EXPECT_THAT(refusal_of([&] { (void)world.material("thatch"); }), HasSubstr("thatch"));
    world.fill({0, 0, 0, 1, 0, 0}, world.use_material("thatch"));
    EXPECT_EQ(world.use_material("thatch"), world.material("thatch"));
    copy.apply_edits(world.take_edits());
    EXPECT_EQ(copy.command("count 0 0 0 1 0 0"), R"({"thatch":2})");
    EXPECT_THAT(refusal_of([&] { world.use_material("thach"); }), HasSubstr("thatch"));
}

#ifdef __linux__
TEST(ApiThreads, ACallersThreadCanStepBehindTheOthers) {
    const auto niceness = [] { return ::getpriority(PRIO_PROCESS, 0); };
    const int before = niceness();
    std::thread([&] {
        karst_lower_thread_priority();
        EXPECT_EQ(niceness(), std::min(before + 8, 19));
    }).join();
    EXPECT_EQ(niceness(), before);
}
#endif

TEST(ApiFiles, AMaterialTellsHowItTakesLight) {
    World world = World::from_text(R"(extends = "flat"
        materials.gem = { gloss = 0.75, relief = 2, emit = [31, 0, 0] })");
    const karst_finish gem = world.finish(world.material("gem"));
    EXPECT_EQ(std::tuple(gem.gloss, gem.relief, gem.emission), std::tuple(0.75F, 2.F, 1.F));
    EXPECT_THAT(gem.texture_sizes, testing::Each(16));
}

TEST(ApiFiles, AnExportImportsAgainAndMapsShowIt) {
    const karst::TempFolder folder;
    World world("flat");
    world.fill({0, 0, 0, 3, 1, 2}, world.material("brick"));
    EXPECT_EQ(world.export_box(folder / "a.vox", {0, 0, 0, 9, 9, 9}), 24);
    EXPECT_EQ(world.export_box(folder / "a.stl", {0, 0, 0, 0, 0, 0}), 12);
    EXPECT_THAT(karst::import_file(folder / "a.vox", folder / "a.karst", {.at = {5, 0, 0}}),
                HasSubstr("its 24 voxels"));
    EXPECT_THAT(World(folder / "a.karst").command("count 5 0 0 8 1 2"),
                HasSubstr(R"({"brick":24})"));
    EXPECT_THAT(refusal_of([&] {
                    karst::import_file(folder / "a.vox", folder / "b.karst", {.spacing = 2});
                }),
                HasSubstr("only for a heightmap"));
    const karst_image map = world.map({-4, -9, -4, 11, 9, 3});
    ASSERT_EQ(std::pair(map.width, map.height), std::pair(16, 8));
    const auto is_red = [](const karst_image& image, std::ptrdiff_t x, std::ptrdiff_t y) {
        return image.pixels[4 * (y * image.width + x)] >
               image.pixels[4 * (y * image.width + x) + 1];
    };
    EXPECT_TRUE(is_red(map, 5, 5) && !is_red(map, 12, 5));
    EXPECT_EQ(world.map({0, -9, 0, 99, 9, 99}, 10).width, 10);
    const karst_image slice = world.slice({0, -1, 1, 7, 2, 1}, 2);
    EXPECT_GT(slice.pixels[4 * (slice.width + 1)], 2 * slice.pixels[4 * (slice.width + 6)])
        << "brick beside air";
}

TEST(ApiFiles, ProgressComesOnTheCallersThreadAndCancellingLeavesNothing) {
    const karst::TempFolder folder;
    World world("hills", {.threads = 3});
    const std::string before = world.command("hash -9 -9 -9 9 9 9");
    bool cancels = true;
    const auto progress = [&, caller = std::this_thread::get_id()](std::string_view task,
                                                                   double done) {
        EXPECT_TRUE(std::this_thread::get_id() == caller && !task.empty() && done >= 0 &&
                    done <= 1);
        return !cancels || done == 0;
    };
    world.set_progress(progress);
    karst::Mesher mesher;
    mesher.set_progress(progress);
    const Box box = {-150, -60, -150, 150, 60, 150};
    for (const std::function<void()>& work : std::vector<std::function<void()>>{
             [&] { world.export_box(folder / "a.glb", box); }, [&] { world.fill(box, KARST_AIR); },
             [&] { (void)world.map(box); },
             [&] {
                 (void)mesher.blocks(std::vector<std::uint8_t>(1 << 21), {128, 128, 128});
             },
             [&] {
                 karst::import_file(folder.write("k.asc", "ncols 2\nnrows 1\ncellsize 1\n7 7"),
                                    folder / "k.karst", {}, progress);
             }})
        EXPECT_THAT(failure_of(KARST_CANCELLED, work), HasSubstr("cancelled"));
    cancels = false;
    EXPECT_EQ(world.command("hash -9 -9 -9 9 9 9"), before);
    EXPECT_FALSE(std::filesystem::exists(folder / "a.glb") ||
                 std::filesystem::exists(folder / "k.karst"));
}

TEST(ApiFiles, ProgressReachesItsEndWhicheverThreadDoesTheLastOfTheWork) {
    World world("hills", {.threads = 3});
    std::vector<double> told;
    world.set_progress([&](std::string_view, double done) {
        told.push_back(done);
        // Meanwhile the workers do the rest.
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
        return true;
    });
    (void)world.command("count -60 -9 -60 60 9 60");
    ASSERT_FALSE(told.empty());
    EXPECT_TRUE(std::ranges::is_sorted(told));
    EXPECT_EQ(told.back(), 1);
}

}  // namespace
}  // namespace api_test
