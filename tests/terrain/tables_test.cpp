// Heightmaps and surveys as functions of a recipe.
#include "exchange/import.hpp"
#include "game/player.hpp"
#include "recipe/height_repair.hpp"
#include "recipe/height_table.hpp"
#include "recipe/passage_table.hpp"
#include "support/made_files.hpp"
#include "support/pattern.hpp"
#include "support/plain_field.hpp"
#include "support/process.hpp"
#include "world/queries.hpp"

namespace karst {
namespace {

double sample(const Table& table, Vec3 p) {
    std::array<double, op_batch> out{};
    table.sample({{{nullptr, p.x}, {nullptr, p.y}, {nullptr, p.z}}}, out.data(), op_batch);
    return out[0];
}

void expect_sound_bounds(const Table& table, double reach) {
    Random random(2);
    for (int i = 0; i < 3000; ++i) {
        const double size = std::exp2(random.real(-3, 9));
        std::array<Interval, 3> box{};
        Vec3 p;
        for (int axis = 0; axis < 3; ++axis) {
            p[axis] = random.real(-reach, reach);
            box[axis] = {p[axis] - random.integer(0, 1) * size, p[axis] + random.real(0, size)};
        }
        ASSERT_THAT(sample(table, p),
                    AllOf(testing::Ge(table.bounds(box).low), testing::Le(table.bounds(box).high)));
    }
}

/// A world that is imported from a file, which is then gone.
struct Imported {
    Imported(const std::string& name, const std::string& bytes, ImportOptions options = {}) {
        options.file = folder.write(name, bytes);
        options.output = folder / "w.karst";
        notes = import_file(options, jobs);
        std::filesystem::remove(options.file);
        world.emplace(options.output, Access::write, jobs);
    }
    [[nodiscard]] double distance(Vec3 from, Vec3 direction) const {
        return raycast(*world, from, direction, 5000).value().distance;
    }
    [[nodiscard]] double height(double x, double z) const {
        return 2000 - distance({x, 2000, z}, {0, -1, 0});
    }

    TempFolder folder;
    ThreadPool jobs{2};
    std::vector<std::string> notes;
    std::optional<World> world;
};

TEST(HeightTable, PassesThroughItsSamplesWithinSoundBounds) {
    Random random(1);
    Heightmap map{.width = 77, .depth = 130, .spacing_x = 2, .spacing_z = 0.5};
    for (int i = 0; i < map.width * map.depth; ++i)
        map.values.push_back(static_cast<float>((i >> 8) + random.integer(0, 3)));
    const HeightTable table(std::make_shared<HeightPyramid>(map),
                            {map.spacing_x, 1, map.spacing_z});
    for (int i = 0; i < map.width * map.depth; ++i) {
        const auto [row, column] = std::div(i, map.width);
        ASSERT_EQ(sample(table, {2 * column + 1, 0, 0.5 * row + 0.25}), map.values[i]);
    }
    EXPECT_EQ(sample(table, {1e100, 0, -1e100}), map.values[76]);
    expect_sound_bounds(table, 170);
}

TEST(HeightRepair, AHoleInASlopeIsFilledWithTheSlope) {
    Heightmap map{90, 70};
    VoxelBox{{}, {89, 0, 69}}.for_each([&](VoxelPos p) {
        map.values.push_back(
            std::hypot(p.x - 40, p.z - 30) < 20 ? NAN : static_cast<float>(p.x + 2 * p.z));
    });
    fill_voids(map);
    VoxelBox{{}, {89, 0, 69}}.for_each(
        [&](VoxelPos p) { ASSERT_NEAR(map.values[p.z * 90 + p.x], p.x + 2 * p.z, 1); });
}

TEST(ImportedHeightmap, HasAColumnOfBlocksForEachPixelWithNorthUp) {
    const Imported land("land.png", png_file(3, 8, 0, {big(0x0a141e, 3), big(0x2832ff, 3)}));
    for (const auto& [x, z, height] :
         {std::array{0, 0, 10}, {2, 0, 30}, {0, 1, 40}, {2, 1, 255}, {5000, 0, 10}})
        EXPECT_EQ(land.height(x + 0.5, z + 0.5), height);
    // Windows has no quotes in names.
    const Imported scaled(on_windows ? "a 'b' {}.asc" : "a \"b\" {}.asc",
                          "ncols 3 nrows 1 cellsize 2 10 -9999 30",
                          {.spacing = 5, .exaggerate = 2});
    EXPECT_EQ(scaled.height(7.5, 2.5), 40);
    EXPECT_THAT(scaled.notes[0], StartsWith("samples with no data (1 of them)"));
}

TEST(ImportedHeightmap, AGentleSlopeOfEightBitsHasNoTerracesWhenSmooth) {
    std::string row;
    for (int x = 0; x < 256; ++x) row += big(20 + x / 16, 1);
    Imported land("land.png", png_file(256, 8, 0, std::vector(40, row)), {.is_smooth = true});
    for (double x = 40; x < 216; x += 2)
        EXPECT_NEAR(land.height(x + 2, 20) - land.height(x, 20), 2 / 16.0, 0.04) << x;
    EXPECT_TRUE(is_grounded(*land.world, Player(*land.world).body));
}

TEST(RecipeHeightmap, IsAFunctionWithTheSameVoxelsOnAnyCpuAsItsPlainValues) {
    const TempFolder folder;
    Random random(3);
    std::string samples;
    for (int i = 0; i < 400; ++i) samples += big(random.next(), 2);
    folder.write("h.r16", samples);
    const std::string table =
        "\n[heightmaps.h]\nfile = 'h.r16'\nspacing = 3\nheight = 40\nsmooth = true";
    const auto load = [&](const std::string& density, const std::string& more) {
        return load_recipe(folder.write("r.toml", stone_where(density) + more));
    };
    const Recipe recipe =
        load("h(x + y / 3, z % 50) + h(4, 5) / 9 - 3 * slope(h(x, z)) - y", table);
    on_every_simd([&] {
        const TestWorld test(recipe);
        for (int i = 0; i < 1500; ++i) {
            const VoxelPos p{random.integer(-20, 70), random.integer(-10, 50),
                             random.integer(-20, 70)};
            ASSERT_EQ(test.world.at(p) != Material::air,
                      plain_values(recipe.tape, p)[recipe.solid] > 0);
        }
    });
    EXPECT_THAT(refusal([&] { load("h - y", table); }), HasSubstr("write h(x, z)"));
    EXPECT_THAT(refusal([&] { load("h(x, y, z)", table); }), HasSubstr("takes 2 arguments"));
    EXPECT_THAT(refusal([&] { load("1", table + "\nsize = [3, 3]"); }),
                HasPattern("r.toml:[0-9]+: h.r16: it is truncated"));
}

const std::string survey = R"(*begin a_cave_with_a_long_name.upper_series
*fix 1 0 0 100
*entrance 1
*data normal from to tape compass clino
1 2 30 0 0
2 3 30 90 -15
3 4 25 140 5
4 5 20 - down
*flags splay
2 s 20 270 0
*flags not splay surface
1 t 30 180 0
*flags not surface
*data passage station left right up down
1 1 5 4 2
2 1 5 4 2
*data passage station left right up down
3 0.2 0.2 0.1 0.3
4 0.2 - 0.1 0.3
*end a_cave_with_a_long_name.upper_series
)";

class WithSurvex : public testing::Test {
    void SetUp() override {
        if (!is_installed("cavern")) GTEST_SKIP() << "Survex is not installed";
    }
};

TEST_F(WithSurvex, EveryVersionHasTheLegsThatDump3dListsAndEveryTruncationIsRefused) {
    const TempFolder folder;
    for (int version = 3; version <= 8; ++version) {
        const std::string bytes = survex_file(survey, version),
                          dump = Process({{"dump3d", folder.write("c.3d", bytes)}}).finish().out;
        const CaveSurvey cave = read_survex(bytes, "c.3d");
        EXPECT_EQ(std::tuple(cave.legs.size(), cave.surface_legs, cave.splays), std::tuple(4, 1, 1))
            << version;
        EXPECT_NEAR(cave.length(), 105, 0.05);
        for (const CaveSurvey::Station& station : cave.stations)
            EXPECT_THAT(dump,
                        HasSubstr(fmt::format("NODE {:.2f} {:.2f} {:.2f} [", station.position.x,
                                              0 - station.position.z, station.position.y)));
        EXPECT_EQ(std::ranges::count_if(cave.stations,
                                        [](const auto& s) { return s.section.has_value(); }),
                  version >= 5 ? 4 : 0)
            << version;
        for (std::size_t size = 0; size < bytes.size(); ++size)
            EXPECT_THAT(refusal([&] { (void)read_survex(bytes.substr(0, size), "c.3d"); }),
                        StartsWith("c.3d: "))
                << size;
    }
    EXPECT_THAT(
        refusal([] { (void)read_survex(survex_file("*flags surface\n1 2 9 0 0\n"), "c.3d"); }),
        HasSubstr("no passages"));
}

TEST(PassageTable, ThePassagesAreThoseOfEveryLegTakenSingly) {
    Random random(4);
    CaveSurvey cave;
    for (std::uint32_t i = 0; i < 200; ++i) {
        cave.stations.push_back(
            {{random.real(-60, 60), random.real(-60, 60), random.real(-60, 60)},
             CaveSurvey::Section{random.real(0, 6), {}, random.real(0, 9), 0, {1, 0, 0}}});
        if (i % 4 > 0) cave.legs.push_back({i - 1, i});
    }
    const PassageTable table(cave, {}, {}, "");
    for (int i = 0; i < 3000; ++i) {
        const Vec3 p(random.real(-70, 70), random.real(-70, 70), random.real(-70, 70));
        double depth = -PassageTable::reach;
        for (const auto [from, to] : cave.legs)
            depth = std::max(
                depth, PassageTable::depth_in(PassageTable::ring_at(cave.stations[from], {}),
                                              PassageTable::ring_at(cave.stations[to], {}), p));
        ASSERT_EQ(sample(table, p), depth);
    }
    expect_sound_bounds(table, 90);
}

TEST(PassageTable, LegsThatCrowdAnywhereAlongThemAreRefused) {
    Random random(1);
    CaveSurvey star{.stations = {{}}};
    for (std::uint32_t i = 1; i < 5000; ++i) {
        star.stations.push_back(
            {{random.real(-900, 900), random.real(-900, 900), random.real(-900, 900)}});
        star.legs.push_back({0, i});
    }
    EXPECT_THAT(refusal([&] { PassageTable(star, {}, {}, "s.3d"); }),
                HasSubstr("limit of 4096 legs"));
    star.stations[1].position.x = 2.1e7;
    EXPECT_THAT(refusal([&] { PassageTable(star, {}, {}, "s.3d"); }),
                HasSubstr("limit of 20000 km"));
}

TEST_F(WithSurvex, AStationWithNoMeasurementsTakesItsNeighbours) {
    const Imported cave(
        "gap.3d", survex_file("*fix 1 0 0 0\n1 2 20 0 0\n2 3 20 0 0\n3 4 20 0 0\n*data passage "
                              "station left right up down\n1 8 1 3 1\n2 8 1 3 1\n4 8 1 3 1\n"));
    for (const double z : {-20, -30, -40, -50})
        EXPECT_NEAR(cave.distance({0, 1, z}, {-1, 0, 0}), 8.2, 0.3) << z;
}

TEST_F(WithSurvex, ACaveIsTrueToScaleAndCanBeWalkedThroughItsCrawls) {
    Imported cave("CAVE.3D", survex_file(survey));
    // Going north, left is west. The walls may stand back a little, and never close in.
    const Vec3 middle(2, 101, -15);
    for (const Vec3 direction : {Vec3(1, 0, 0), {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}})
        EXPECT_NEAR(cave.distance(middle, direction), 3.2, 0.3);
    EXPECT_NE(cave.world->at({-15, 100, -30}), Material::air) << "a splay";
    EXPECT_NE(cave.world->at({0, 100, 15}), Material::air) << "a surface leg";

    Player player(*cave.world);
    EXPECT_TRUE(is_grounded(*cave.world, player.body));
    EXPECT_FALSE(player.body.flying);
    for (const Vec3 goal : {Vec3(2, 0, -30), {29, 0, -30}, {45.3, 0, -10.9}}) {
        const auto direction = [&] {
            return glm::dvec2(goal.x - player.body.feet.x, goal.z - player.body.feet.z);
        };
        for (int i = 0; i < 200 && glm::length(direction()) > 0.8; ++i)
            player.advance({glm::normalize(direction())}, 0.1);
        ASSERT_LE(glm::length(direction()), 0.8) << goal.x;
    }
    player.advance({}, 3);
    EXPECT_NEAR(player.body.feet.y, 73, 1) << "the foot of the shaft";
}

}  // namespace
}  // namespace karst
