#include <thread>

#include "field/region_cache.hpp"
#include "landform/drainage_tables.hpp"
#include "lod/lod_mesher.hpp"
#include "support/support.hpp"
#include "support/water_walks.hpp"
#include "terrain/surface_finder.hpp"
#include "world/queries.hpp"

namespace karst {
namespace {

std::string drained(const std::string& keys = "", const std::string& fields = "") {
    return "[fields]\nground = 'with_rivers(land_height)'\n" + fields +
           "\n[terrain]\ndensity = 'ground - y'\nmaterial = 'stone'\ncarve = 'conduits'\n"
           "[materials]\nstone = {}\nwater = { shape = 'liquid' }\n"
           "[drainage]\nliquid = 'water'\nbase = '60 + 200 * perlin(x / 12000, z / 12000)'\n" +
           keys;
}

double field_at(const Recipe& recipe, NodeId node, Vec3 at) {
    Columns columns(recipe.tape);
    columns.set({&at.x, 1}, {&at.z, 1});
    return columns.at(node, at.y)[0];
}

/// The middle of a brook's reach that falls gently.
Vec3 on_a_brook(const Recipe& recipe) {
    for (const Reach& reach : recipe.drainage->massif({0, 0})->reaches) {
        const glm::dvec2 middle = glm::floor((reach.from + reach.to) / 2.0) + 0.5;
        const double level = field_at(recipe, recipe.waters.value().river, {middle.x, 0, middle.y}),
                     part = level - std::floor(level);
        if (!reach.is_still && reach.half_width > 1.5 && reach.half_width < 2.5 &&
            reach.slope < 0.1 && part > 0.3 && part < 0.7)
            return {middle.x, level, middle.y};
    }
    ADD_FAILURE() << "there is no brook";
    return {};
}

struct CountedRegion {
    int x;
    [[nodiscard]] static std::size_t bytes() { return 10; }
};

TEST(RegionCache, MakesEachOnceAndDropsTheLeastRecentlyUsed) {
    std::atomic<int> made = 0;
    const RegionCache<CountedRegion> cache(35, [&](RegionKey key, Unfinished&) {
        ++made;
        return CountedRegion{key.x};
    });
    std::vector<std::jthread> threads;
    for (int i = 0; i < 4; ++i)
        threads.emplace_back([&] {
            for (int x = 0; x < 3; ++x) EXPECT_EQ(cache.at({x})->x, x);
        });
    threads.clear();
    EXPECT_EQ(made, 3);
    const auto held = cache.at({1});
    for (const int x : {2, 0, 3, 2, 0}) (void)cache.at({x});
    EXPECT_EQ(made, 4);
    EXPECT_EQ(held->x, 1);
    EXPECT_EQ(cache.at({1})->x, 1);
    EXPECT_EQ(made, 5);
    EXPECT_EQ(cache.bytes(), 30U);
}

TEST(RegionCache, GoesOnWithWhatWasGivenUpLatelyAndFreesTheRest) {
    const RegionCache<CountedRegion> cache(1000, [](RegionKey, Unfinished& unfinished) {
        const int calls = ++unfinished.state<int>();
        checkpoint();
        return CountedRegion{calls};
    });
    const std::atomic<bool> cancelled = true;
    for (int x = 0; x < 20; ++x)
        EXPECT_FALSE(Attempts().run(0, cancelled, [&] { (void)cache.at({x}); }));
    EXPECT_EQ(cache.at({19})->x, 2);
    EXPECT_EQ(cache.at({0})->x, 1);
}

TEST(Drainage, TheWarpHasAnInverseAndBedsKeepTheOrderOfHeights) {
    const LatticeWarp warp(3, 2048);
    const Beds beds(std::to_array<Beds::Bed>({{20, 5}, {35, 0.5}, {8, 2}}));
    Random random(1);
    for (int i = 0; i < 1000; ++i) {
        const glm::dvec2 start{random.real(-1e9, 1e9), random.real(-1e4, 1e4)};
        glm::dvec2 point = start;
        warp.to_world({&point, 1});
        EXPECT_NE(point, start);
        warp.to_lattice({&point, 1});
        EXPECT_LT(glm::distance(point, start), 1e-3);
        const double height = random.real(-500, 500);
        EXPECT_LT(beds.mapped(height), beds.mapped(height + 0.01));
        EXPECT_NEAR(beds.plain(beds.mapped(height)), height, 1e-9);
    }
    EXPECT_NEAR((beds.plain(20) - beds.plain(0)) / (beds.plain(55) - beds.plain(20)), 4.0 / 70,
                1e-9);
}

TEST(Drainage, TheWarpMovesManyPointsAsItMovesEach) {
    const LatticeWarp warp(3, 2048);
    Random random(2);
    for (const double spread : {100.0, 2e4}) {
        std::vector<glm::dvec2> points(300);
        for (glm::dvec2& point : points)
            point = {random.real(-spread, spread), random.real(-spread, spread)};
        std::vector<glm::dvec2> alone = points;
        warp.to_world(points);
        for (glm::dvec2& point : alone) warp.to_world({&point, 1});
        EXPECT_EQ(points, alone);
    }
}

TEST(Drainage, NoSeamShowsBetweenTilesOrMassifs) {
    for (const double far : {0.0, -1e9}) {
        const Recipe recipe = recipe_from(drained("uplift = 1\ntalus = 1"));
        Columns columns(recipe.tape);
        for (const int axis : {0, 1}) {
            std::array<std::vector<double>, 2> along;
            for (int i = 0; i < 24'000; ++i) {
                along[axis].push_back(far + i * 0.25);
                along[1 - axis].push_back(far + 511.9);
            }
            columns.set(along[0], along[1]);
            const std::vector<double> land = columns.at(recipe.fields.at("land_height"), 0);
            EXPECT_GT(std::ranges::max(land) - std::ranges::min(land), 100);
            // Its slope has no jump, let alone its height.
            for (std::size_t i = 2; i < land.size(); ++i)
                ASSERT_LT(std::abs(land[i] - 2 * land[i - 1] + land[i - 2]), 0.06) << i;
        }
    }
}

TEST(Drainage, GivesTheSameBitsInAnyOrderAndWithNoCache) {
    const Recipe recipe = load_recipe("karst", 3);
    const auto forgetful = std::make_shared<const Drainage>(recipe.drainage->settings(), 0);
    Random random(2);
    std::array<double, op_batch> x{}, z{}, kept{}, fresh{};
    for (int i = 0; i < op_batch; ++i) {
        const int group = i / 8;
        std::tie(x[i], z[i]) = std::pair(700 * group + random.real(0, 60), random.real(-40, -1));
    }
    for (const LandPart part : {LandPart::height, LandPart::ground}) {
        land_table(recipe.drainage, part)
            ->sample({{{x.data()}, {nullptr, 50}, {z.data()}}}, kept.data(), op_batch);
        std::ranges::reverse(x);
        std::ranges::reverse(z);
        land_table(forgetful, part)
            ->sample({{{x.data()}, {nullptr, 50}, {z.data()}}}, fresh.data(), op_batch);
        std::ranges::reverse(fresh);
        EXPECT_EQ(kept, fresh);
    }
    EXPECT_EQ(forgetful->bytes(), 0U);
}

class DrainedPreset : public testing::TestWithParam<const char*> {};

TEST_P(DrainedPreset, WaterAlongARowIsAsAtPlacesInNoOrder) {
    const Recipe recipe = load_recipe(GetParam(), 2);
    const auto massif = recipe.drainage->massif({0, 0});
    constexpr int count = 64;  // Two rows.
    Random random(5);
    for (int round = 0; round < 200; ++round) {
        const Reach& reach = massif->reaches[random.next() % massif->reaches.size()];
        const double gap = round % 4 == 0 ? 4.6 : 0;
        std::array<double, count> x{}, z{}, heights{}, together{}, crossing{};
        for (int i = 0; i < count; ++i) {
            x[i] = reach.from.x + i % 32 - 16;
            z[i] = reach.from.y + (i >> 5) * 7;
            heights[i] = reach.level + random.real(-9, 9);
        }
        // No two that follow each other then share a row.
        const auto mixed = [](const std::array<double, count>& values) {
            std::array<double, count> result{};
            for (int i = 0; i < count; ++i) result[i] = values[i * 33 % count];
            return result;
        };
        for (const LandPart part :
             {LandPart::shore, LandPart::ground, LandPart::level, LandPart::current_x}) {
            const auto table = land_table(recipe.drainage, part)->coarsened(gap);
            table->sample({{{x.data()}, {heights.data()}, {z.data()}}}, together.data(), count);
            table->sample({{{mixed(x).data()}, {mixed(heights).data()}, {mixed(z).data()}}},
                          crossing.data(), count);
            ASSERT_EQ(mixed(together), crossing) << round;
        }
    }
}

TEST_P(DrainedPreset, BoundsHoldEverySample) {
    const Recipe recipe = load_recipe(GetParam(), 2);
    std::shared_ptr<const Massif> massif;
    for (int x = 0; x < 20 && (!massif || massif->legs.empty()); ++x)
        massif = recipe.drainage->massif({x, -1});
    ASSERT_FALSE(massif->legs.empty());
    Random random(4);
    for (const double step : {0.0, 2.3, 18.3}) {
        const Tape tape = step > 0 ? recipe.tape.coarsened(step) : recipe.tape;
        Evaluator evaluator(tape);
        Columns columns(tape);
        for (int round = 0; round < 60; ++round) {
            const Reach& reach = massif->reaches[random.next() % massif->reaches.size()];
            const Vec3 middle =
                round % 2 == 0 ? massif->legs[random.next() % massif->legs.size()].from.position
                               : Vec3(reach.from.x, reach.level, reach.from.y);
            const VoxelPos corner = voxel_at(
                middle + Vec3{random.real(-30, 5), random.real(-9, 5), random.real(-30, 5)});
            const VoxelBox box{corner, corner.moved(round, round / 4, round)};
            std::array<std::vector<double>, 3> at;
            for (int i = 0; i < 3 * 64; ++i)
                at[i % 3].push_back(random.integer(box.min[i % 3], box.max[i % 3]) + 0.5);
            columns.set(at[0], at[2]);
            for (NodeId id = 0; id < tape.size(); ++id) {
                if (tape[id].op != Op::table) continue;
                const Interval range = evaluator.bounds(id, box);
                const std::vector<double> values = columns.at(id, at[1]);
                ASSERT_GE(std::ranges::min(values), range.low) << id;
                ASSERT_LE(std::ranges::max(values), range.high) << id;
            }
        }
    }
}

TEST_P(DrainedPreset, EveryStreamRunsDownToStillWaterBetweenBanks) {
    for (int seed = 1; seed <= 3; ++seed) {
        const Recipe recipe = load_recipe(GetParam(), seed);
        const std::shared_ptr<const Massif> massif = recipe.drainage->massif({-1, 0});
        StreamFollower follower(recipe);
        const std::vector<glm::dvec2> sources = sources_of(*massif);
        for (const glm::dvec2 source : sources) follower.follow(source);
        EXPECT_GT(follower.metres, 1000);
        EXPECT_EQ(follower.arrived, std::ssize(sources));

        GeneratedVoxels voxels(recipe);
        for (std::size_t i = 0; i < massif->reaches.size(); i += massif->reaches.size() / 12) {
            const Reach& reach = massif->reaches[i];
            if (reach.is_buried) continue;
            Vec3 at(std::floor(reach.from.x) + 0.5, 0, std::floor(reach.from.y) + 0.5);
            at.y = field_at(recipe, recipe.waters.value().river, at) - 0.001;
            EXPECT_TRUE(voxels.is_water(voxel_at(at))) << seed << " " << i;
            EXPECT_FALSE(
                VoxelBox::between(voxel_at(at), voxel_at(at)).grown(9).any_of([&](VoxelPos p) {
                    return voxels.is_wall(p);
                }))
                << seed << " " << i;
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Presets, DrainedPreset, testing::Values("karst", "alpine", "canyon"));

TEST(Drainage, EverySinkholeCanBeFollowedToItsSpring) {
    const Recipe recipe = load_recipe("karst", 2);
    const std::shared_ptr<const Massif> massif = recipe.drainage->massif({0, -1});
    GeneratedVoxels voxels(recipe);
    int sinks = 0;
    for (std::size_t i = 0; i < massif->conduits.size(); ++i) {
        if (!massif->conduits[i].is_sink) continue;
        const CaveWalk walk = walk_cave(voxels, *massif, i);
        EXPECT_TRUE(walk.arrives) << i;
        EXPECT_EQ(walk.walls.size(), 0U) << i;
        EXPECT_LT(walk.spring.y, walk.sink.y);
        EXPECT_LT(field_at(recipe, recipe.fields.at("river_edge"), walk.spring), 0);
        ++sinks;
    }
    EXPECT_GT(sinks, 2);

    // The same walk fails once the conduits are not carved.
    const Recipe solid =
        recipe_from("extends = 'karst'\nseed = 2\n[fields]\ncave = 'conduits - 9'");
    GeneratedVoxels rock(solid);
    EXPECT_FALSE(walk_cave(rock, *massif, 0).arrives);
}

TEST(Drainage, ACaveStreamThatCrossesLowOverAnotherPoursIntoIt) {
    const CaveSection tube{3, 3, 1, 0, 2};
    const auto stream = [&](Vec3 from, Vec3 to) {
        return CaveLeg(CaveLeg::Kind::stream, {from, tube}, {to, tube});
    };
    const auto level_under = [&](double height, Vec3 place) {
        CavePoint point(place);
        point.add(stream({-9, 0, 0}, {9, 0, 0}));
        point.add(stream({0, height, -9}, {0, height, 9}));
        return point.level();
    };
    EXPECT_EQ(level_under(4, {0, 1.5, 0}), 4);
    EXPECT_EQ(level_under(4, {3, 1.5, 0}), 0);
    EXPECT_EQ(level_under(6, {0, 1.5, 0}), 0);  // Rock lies between them.
    EXPECT_EQ(level_under(1, {0, 0.5, 0}), 0);
}

TEST(Drainage, ARiverSlopesAndRestsUntilItsBankIsDug) {
    const Recipe recipe = recipe_from(drained());
    const Vec3 brook = on_a_brook(recipe);
    const VoxelPos top = voxel_at(brook);
    const glm::dvec2 place(brook.x, brook.z);
    const ColumnSurface surface = SurfaceFinder(recipe).find({&place, 1})[0];
    EXPECT_GT(glm::length(surface.current.value()), 0.3);

    TestWorld test(recipe);
    const VoxelAttribute part = VoxelReader(test.world).attribute(top);
    EXPECT_FALSE(part.flow());
    EXPECT_EQ(VoxelAttribute::from_bits(part.bits()), part);
    EXPECT_NEAR(top.y + part.surface_height(), surface.water.value(), 0.01);

    const VoxelBox round = VoxelBox{top, top}.grown(12);
    const std::uint64_t untouched = hash_voxels(test.world, round);
    test.fill(top.along(1, 5), top.along(1, 5), "stone");
    test.world.simulation().flow(3);
    test.fill(top.along(1, 5), top.along(1, 5), "air");
    EXPECT_EQ(hash_voxels(test.world, round), untouched);

    const VoxelPos pit = voxel_at({brook.x, surface.height.value() - 3, brook.z});
    test.fill(pit, top, "air");
    test.world.simulation().flow(3);
    EXPECT_TRUE(recipe.materials.is_liquid(test.world.at(pit)));
    (void)test.world.undo();
    test.world.simulation().flow(3);
    EXPECT_EQ(hash_voxels(test.world, round), untouched);
}

TEST(Drainage, TheHorizonShowsARiverWhereItIs) {
    const Recipe recipe = recipe_from(drained("lakes = 0"));
    const std::vector<Reach> reaches = recipe.drainage->massif({0, 0})->reaches;
    const auto widest = std::ranges::max(
        reaches, {}, [](const Reach& one) { return one.is_still ? 0 : one.half_width; });
    Vec3 river(widest.from.x, 0, widest.from.y);
    river.y = drawn_level(field_at(recipe, recipe.waters.value().river, river));
    LodMesher mesher(recipe);
    for (int level = 1; level <= 6; ++level) {
        const LodNode node = LodNode::holding(chunk_of(voxel_at(river)), level);
        const std::shared_ptr<const LodMesh> mesh = mesher.mesh(node, {}).mesh;
        ASSERT_TRUE(mesh) << level;
        EXPECT_TRUE(std::ranges::any_of(mesh->vertices, [&](const LodVertex& vertex) {
            const Vec3 at =
                node.corner() + Vec3(vertex.position[0], vertex.position[1], vertex.position[2]) *
                                    (1.0 * node.side() / lod_units);
            return vertex.sea_depth > LodVertex::most_clear * LodVertex::depth_steps &&
                   glm::distance(at, river) < node.step() &&
                   std::abs(at.y - river.y) < node.step() / 4;
        })) << level;
    }
}

TEST(Drainage, NoBrookCutsThroughAWideRiverAndNoOtherCarvingUnderminesIt) {
    std::string text = drained("width = 20\nplains = 200\nspacing = 1024\nuplift = 1\nlakes = 0");
    const Recipe recipe =
        recipe_from(text.replace(text.find("'conduits'"), 10, "'perlin(x / 9, y / 9, z / 9)'"));
    GeneratedVoxels voxels(recipe);
    int tried = 0;
    for (int massif = 0; massif < 6; ++massif) {
        const std::vector<Reach> reaches = recipe.drainage->massif({massif, 1})->reaches;
        for (const Reach& reach : reaches) {
            if (reach.is_still || reach.base == 0) continue;
            const glm::dvec2 middle = (reach.from + reach.to) / 2.0;
            const auto at = [&](NodeId node) {
                return field_at(recipe, node, {middle.x, 0, middle.y});
            };
            EXPECT_LT(at(recipe.fields.at("river_distance")), 8);
            EXPECT_LT(at(recipe.fields.at("river_rise")), 8);
            if (++tried % 40 != 0) continue;
            const VoxelPos top = voxel_at({middle.x, at(recipe.waters.value().river), middle.y});
            EXPECT_FALSE(VoxelBox::between(top.moved(-45, -3, 0), top.moved(45, 0, 0))
                             .any_of([&](VoxelPos p) { return voxels.is_wall(p); }));
        }
    }
    EXPECT_GT(tried, 200);
}

TEST(Drainage, ASeaCoversRiversOnlyWhereItIs) {
    const glm::dvec3 brook = on_a_brook(recipe_from(drained()));
    const glm::dvec2 place(brook.x, brook.z);
    for (const bool is_here : {true, false}) {
        std::string text = drained();
        text.insert(text.find("carve ="),
                    fmt::format("flood = {{ y = 900, material = 'water', where = '{}' }}\n",
                                is_here ? "1" : "x > 9999"));
        const Recipe recipe = recipe_from(text);
        const ColumnSurface found = SurfaceFinder(recipe).find({&place, 1})[0];
        EXPECT_NEAR(found.water.value(), is_here ? 900.9 : brook.y, 0.13);
        EXPECT_EQ(found.current.has_value(), !is_here);
        EXPECT_EQ(Generator(recipe).generate(chunk_of(voxel_at(brook))).attributes().empty(),
                  is_here);
    }
}

TEST(Drainage, MistakesAreNamed) {
    EXPECT_THAT(refusal([] { (void)recipe_from(drained("uplift = 'with_rivers(3)'")); }),
                HasSubstr("calls with_rivers"));
    EXPECT_THAT(refusal([] { (void)recipe_from(drained("beds = [[900, 1], [200, 2]]")); }),
                HasSubstr("limit of 1000 m"));
    const auto refused = [](const std::string& text) {
        return refusal([&] { (void)recipe_from(text); });
    };
    const auto with = [](std::string text, const std::string& old, const std::string& replacement) {
        return text.replace(text.find(old), old.size(), replacement);
    };
    EXPECT_THAT(refused(drained("uplift = 'y'")),
                AllOf(HasSubstr(":14:"), HasSubstr("uplift depends on y")));
    EXPECT_THAT(refused(drained("uplift = 'land_slope'")), HasSubstr("cycle"));
    EXPECT_THAT(refused(drained("talos = 1")), HasSubstr("talus"));
    EXPECT_THAT(refused(drained("spacing = 10")), HasSubstr("1024"));
    EXPECT_THAT(refused(drained("beds = [20, 4]")), HasSubstr("a thickness and a steepness"));
    EXPECT_THAT(refused(drained("", "river_edge = 1")),
                HasSubstr("gives the field \"river_edge\""));
    EXPECT_THAT(refused(with(drained(), "with_rivers(land_height)", "land_height")),
                HasSubstr("no beds for these rivers"));
    EXPECT_THAT(refused(with(drained(), "(land_height)", "(land_height, 1)")),
                HasSubstr("with_rivers(height)"));
    EXPECT_THAT(refused(with(drained(), "liquid = 'water'", "liquid = 'stone'")),
                HasSubstr("shape = \"liquid\""));
}

TEST(Drainage, AnyFormulasAndSettingsGiveLand) {
    for (const char* keys :
         {"uplift = 0\nsinks = 1",
          "uplift = 1e100\ntalus = 4\nsinks = 1\nsource = 1\nspacing = 4096",
          "summit = -1e100\nlakes = 1\nplains = 400\nwidth = 40\nspacing = 1025",
          "uplift = '9 * perlin(x / 3, z / 3)'\nsinks = 9\nbeds = [[990, 10], [10, 0.1]]"}) {
        for (const char* base : {"0", "1e100 * perlin(x / 900, z / 900)", "x"}) {
            std::string text = drained(keys);
            const std::size_t from = text.find("60 + 200");
            const Recipe recipe =
                recipe_from(text.replace(from, text.find('\'', from) - from, base));
            const std::array<glm::dvec2, 2> places{{{300, 200}, {-world_limit, world_limit}}};
            for (const ColumnSurface& found : SurfaceFinder(recipe).find(places))
                EXPECT_LT(std::abs(found.height.value_or(1e9)), 2 * DrainageSettings::height_limit)
                    << keys << base;
        }
    }
}

}  // namespace
}  // namespace karst
