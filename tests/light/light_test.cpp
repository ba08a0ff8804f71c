#include "game/console.hpp"
#include "support/flood_fill.hpp"
#include "support/lamp_shop.hpp"

namespace karst {
namespace {

/// Caves with pockets of every material, under open sky.
std::string riddled(bool smooth) {
    std::string text =
        (smooth ? rock_where : stone_where)("14 * perlin(x / 13, y / 9, z / 13) - y / 4") +
        "top = 40\n" + lamp_shop;
    for (const char* material : {"lamp", "torch", "neon"})
        text += "[[lodes]]\nscale = 2.3\nthreshold = 0.72\nmaterial = '" + std::string(material) +
                "'\n";
    for (const char* material : {"red_glass", "clear_glass", "leaves", "water"})
        text +=
            "[[lodes]]\nscale = 7\nthreshold = 0.3\nmaterial = '" + std::string(material) + "'\n";
    return text;
}

/// How many voxels of the eight chunks round the origin differ from a flood fill.
int wrong_voxels(const World& world) {
    FloodFill plain(world, {{-2, -2, -2}, {1, 1, 1}});
    plain.run();
    int wrong = 0;
    ChunkBox{{-1, -1, -1}, {}}.for_each([&](ChunkPos pos) {
        LightLease lease;
        const LightAround around = world.lighting().around(pos, lease);
        voxels_of({}).grown(light_margin).for_each([&](VoxelPos p) {
            const VoxelPos position = origin_of(pos).moved(p.x, p.y, p.z);
            wrong += around[index_around(chunk_of(p))].at(index_in_chunk(p)) != plain.at(position);
        });
    });
    return wrong;
}

Recipe seeded(const std::string& text, int seed) {
    return read_recipe("test.toml", text, {}, seed);
}

TEST(Light, FreshWorldsMatchTheFloodFillInAnyLoadOrder) {
    Random random(1);
    on_every_simd([&] {
        for (const bool smooth : {false, true}) {
            const TestWorld test(seeded(riddled(smooth), random.integer(0, 999)));
            for (int i = 0; i < 20; ++i) {
                const ChunkPos pos{random.integer(-3, 2), random.integer(-3, 2),
                                   random.integer(-3, 2)};
                test.world.lighting().load({pos, pos});
            }
            EXPECT_EQ(wrong_voxels(test.world), 0);
        }
    });
}

TEST(Light, StaysEqualToTheFloodFillThroughEdits) {
    Random random(2);
    on_every_simd([&] {
        for (const std::string& recipe : {riddled(false), stone_where("-y") + lamp_shop,
                                          rock_where("1") + "top = 50\n" + lamp_shop}) {
            TestWorld test(seeded(recipe, random.integer(0, 999)));
            ASSERT_EQ(wrong_voxels(test.world), 0);
            for (int round = 0; round < 2; ++round) {
                for (int i = 0; i < 25; ++i) edit_at_random(test.world, random, 45);
                ASSERT_EQ(wrong_voxels(test.world), 0) << round;
            }
        }
    });
}

TEST(Light, StaysEqualThroughEditsOfSoManyChunksThatTheyAreRelitInRounds) {
    TestWorld test(seeded(riddled(false), 7));
    ASSERT_EQ(wrong_voxels(test.world), 0);
    for (const auto& [top, material] :
         {std::pair(60, "stone"), {50, "air"}, {70, "red_glass"}, {-10, "lamp"}, {90, "air"}}) {
        test.fill({-70, -40, -70}, {50, top, 70}, material);
        ASSERT_EQ(wrong_voxels(test.world), 0) << material << " up to " << top;
    }
}

TEST(Light, FreedChunksLeaveNoLightBehind) {
    TestWorld test(recipe_from(stone_where("-y") + lamp_shop));
    test.fill({-40, 9, -40}, {40, 9, 40}, "stone");
    test.fill({34, 3, 3}, {34, 3, 3}, "lamp");
    ASSERT_EQ(wrong_voxels(test.world), 0);
    LightLease lease;
    (void)test.world.lighting().around({-1, 0, 0}, lease);
    const std::size_t before = test.world.lighting().bytes();
    test.world.lighting().trim();
    EXPECT_LT(test.world.lighting().bytes(), before);
    test.fill({34, 3, 3}, {34, 3, 3}, "air");
    test.fill({41, 0, -40}, {41, 9, 40}, "stone");
    EXPECT_EQ(wrong_voxels(test.world), 0);
}

TEST(Light, IsRightWhileOtherThreadsLoadAndFreeIt) {
    TestWorld test(seeded(riddled(false), 5));
    std::atomic<bool> done = false;
    const auto churn = [&](std::uint64_t seed) {
        for (Random random(seed); !done;) {
            (void)test.world.lighting().at(
                {random.integer(-40, 40), random.integer(-40, 40), random.integer(-40, 40)});
            if (random.integer(0, 9) == 0) test.world.lighting().trim();
        }
    };
    std::thread first(churn, 1), second(churn, 2);
    Random random(3);
    for (int i = 0; i < 300; ++i) {
        edit_at_random(test.world, random, 45);
        std::this_thread::yield();
    }
    done = true;
    first.join();
    second.join();
    EXPECT_EQ(wrong_voxels(test.world), 0);
}

// Only the reader's letting go orders the two threads. ThreadSanitizer has to see that, and reports
// nothing here once the reader has ended.
TEST(Light, IsRewrittenOnlyAfterItsLastReaderLetsGo) {
    TestWorld test(recipe_from(stone_where("1") + "top = 50\n" + lamp_shop));
    test.fill({8, 8, 8}, {8, 8, 8}, "lamp");
    // Holding the rest of the chunk's light would order the threads as well.
    const auto layers = [&] { return test.world.lighting().load({}).lamps; };
    const auto lit_in = [](const auto& all) {
        return std::ranges::count_if(*all, [](const auto& layer) { return layer != nullptr; });
    };
    const void* const before = layers().get();
    std::atomic<std::ptrdiff_t> seen = -1;
    const std::jthread reader([&, held = layers()](const std::stop_token& stop) mutable {
        const std::ptrdiff_t lit = lit_in(held);
        held.reset();
        seen.store(lit, std::memory_order_relaxed);
        while (!stop.stop_requested()) std::this_thread::yield();
    });
    while (seen.load(std::memory_order_relaxed) < 0) std::this_thread::yield();
    // This adds layers, as ThreadSanitizer misses the wide stores that only change levels.
    test.fill({8, 9, 8}, {8, 12, 8}, "air");
    EXPECT_EQ(seen, 1);
    EXPECT_EQ(lit_in(layers()), 5);
    EXPECT_EQ(layers().get(), before);
}

int sky_at(const World& world, VoxelPos p) { return world.lighting().at(p)[3]; }

TEST(Sky, ARoofShadesFromAnyHeight) {
    for (const int height : {40, 5000, world_limit}) {
        TestWorld built("-y");
        EXPECT_EQ(sky_at(built.world, {0, 0, 0}), 31);
        built.fill({-9, height, -9}, {9, height, 9}, "brick");
        EXPECT_EQ(sky_at(built.world, {0, 0, 0}), 21) << height;
        built.world.undo();
        EXPECT_EQ(sky_at(built.world, {0, 0, 0}), 31) << height;

        const TestWorld grown("max(-y, min(1 - abs(y - " + std::to_string(height) +
                              "), 10 - max(abs(x), abs(z))))");
        EXPECT_EQ(sky_at(grown.world, {0, 0, 0}), 21) << height;
    }
}

TEST(Sky, ReachesDownShaftsAndPastEndlessWalls) {
    const TestWorld shafts("max(perlin(x / 20, z / 20) + 0.1, min(2 - abs(y - 90000), x))");
    int open = 0;
    VoxelBox{{-64, -1'000'000, 0}, {63, -1'000'000, 0}}.for_each([&](VoxelPos p) {
        if (shafts.world.at(p) != Material::air || std::abs(p.x) < 32) return;
        ++open;
        EXPECT_EQ(sky_at(shafts.world, p), p.x < 0 ? 31 : 0) << p.x;
    });
    EXPECT_GT(open, 10);
    EXPECT_EQ(sky_at(TestWorld("-1").world, {0, -world_limit, 0}), 31);
    EXPECT_EQ(sky_at(TestWorld("abs(y) - 3").world, {}), 0);
}

TEST(Sky, IsFoundUnderAFormulaWithLooseBounds) {
    const TestWorld test("max(-y, 9 - abs(y - 700) - abs(x) / 4, sin(y) - sin(y + 0.001) - 0.5)");
    EXPECT_EQ(sky_at(test.world, {100, 0, 0}), 31);
    EXPECT_LT(sky_at(test.world, {0, 0, 0}), 5);

    // Bounds cannot rule these floating rocks out at any height.
    const std::string rocks = ", perlin(x / 20, y / 20, z / 20) - 0.99)";
    EXPECT_EQ(sky_at(TestWorld("max(1500 - y" + rocks).world, {0, 1499, 0}), 0);
    EXPECT_EQ(sky_at(TestWorld("max(-y, 3 - abs(y - 3000)" + rocks).world, {0, 2990, 0}), 0);
}

TEST(Sky, PassesBetweenAnyNumberOfLevelsOfRooms) {
    const TestWorld test(recipe_from(
        stone_where("-1") +
        "[[rooms]]\nlevels = 256\nstorey = 64\ncell = 76\n[[rooms.styles]]\nwall = 'stone'"));
    EXPECT_EQ(sky_at(test.world, {0, -17000, 0}), 31);
}

TEST(Light, TheCommandFollowsTheRule) {
    TestWorld test(recipe_from(stone_where("-y") + lamp_shop));
    Console console(test.world);
    const std::vector<std::pair<std::string, std::string>> talk = {
        {"light 0 0 0", R"({"r":0,"g":0,"b":0,"sky":31})"},
        {"light 0 -1 0", R"({"r":0,"g":0,"b":0,"sky":0})"},
        {"fill 0 -9 0 40 -9 0 air", R"({"changed":41})"},
        {"set -1 -9 0 lamp", R"({"changed":1})"},
        {"set 2 -9 0 red_glass", R"({"changed":1})"},
        {"light -1 -9 0", R"({"r":31,"g":24,"b":12,"sky":0})"},
        {"light 1 -9 0", R"({"r":29,"g":22,"b":10,"sky":0})"},
        {"light 2 -9 0", R"({"r":28,"g":15,"b":3,"sky":0})"},
        {"light 29 -9 0", R"({"r":1,"g":0,"b":0,"sky":0})"},
        {"fill 40 -8 0 40 -1 0 water", R"({"changed":8})"},
        {"light 40 -9 0", R"({"r":0,"g":0,"b":0,"sky":14})"},
        {"light 1073741824 -1073741824 1073741824", R"({"r":0,"g":0,"b":0,"sky":0})"},
        {"light -1073741824 1073741824 0", R"({"r":0,"g":0,"b":0,"sky":31})"}};
    for (const auto& [command, answer] : talk)
        EXPECT_EQ(console.run(command, {}), answer) << command;
}

TEST(Rows, MarksMatchTheVoxelsAtEveryPaletteSize) {
    Random random(1);
    on_every_simd([&] {
        for (const int materials : {1, 2, 4, 16, 17, 300}) {
            ChunkVoxels voxels;
            for (Material& voxel : voxels)
                voxel = static_cast<Material>(random.integer(1, materials));
            const auto is_odd = [](Material m) { return static_cast<int>(m) % 2 == 1; };
            const RowMask rows = Chunk(voxels).mark(is_odd);
            for (int i = 0; i < chunk_volume; ++i)
                ASSERT_EQ(rows[i / chunk_edge] >> (i % chunk_edge) & 1, is_odd(voxels[i]));
        }
    });
}

}  // namespace
}  // namespace karst
