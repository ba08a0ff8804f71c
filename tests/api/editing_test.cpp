// Bulk reads and writes, brushes, and edits as bytes.
#include <fmt/format.h>
#include "api/api_support.hpp"

namespace api_test {
namespace {

constexpr const char* hash_all = "hash -40 -40 -40 40 40 40";

std::vector<std::byte> kept(std::span<const std::byte> bytes) {
    return {bytes.begin(), bytes.end()};
}

TEST(ApiEditing, WhatIsReadWritesBackUnchangedAndCopiesExactly) {
    World world("ice-cave"), copy("ice-cave", {.seed = 99, .flags = KARST_USE_SEED});
    const karst::VoxelPos feet = karst::voxel_at(triple(world.spawn().feet));
    const Box box = {feet.x - 20, feet.y - 9, feet.z - 5, feet.x + 21, feet.y + 8, feet.z + 33};
    const std::string hash = fmt::format("hash {}", fmt::join(box, " "));
    std::vector<std::uint16_t> materials(volume_of(box));
    std::vector<float> densities(materials.size());
    world.read(box, materials);
    world.read_densities(box, densities);
    ASSERT_GT(std::ranges::count_if(densities, [](float depth) { return std::abs(depth) < 1; }),
              500);
    const std::string before = world.command(hash), other = copy.command(hash);
    EXPECT_EQ(world.write(box, materials) + world.write(box, materials, densities), 0);
    EXPECT_EQ(world.command(hash), before);
    EXPECT_GT(copy.write(box, materials, densities), 1000);
    EXPECT_EQ(copy.command(hash), before);
    copy.undo();
    EXPECT_EQ(copy.command(hash), other);
}

TEST(ApiEditing, DensitiesPlaceTheSurfaceAndBadOnesChangeNothing) {
    World world = World::from_text(karst::rock_where("-1"));
    const Box box = {0, 0, 0, 4, 5, 4};
    std::vector<std::uint16_t> materials(volume_of(box),
                                         static_cast<std::uint16_t>(world.material("stone")));
    std::vector<float> densities;
    for (std::size_t i = 0; i < materials.size(); ++i)
        densities.push_back(2.7F - static_cast<float>(static_cast<int>(i / 25)) - 0.5F);
    materials[0] = KARST_KEEP;
    EXPECT_EQ(world.write(box, materials, densities), 74);
    EXPECT_NEAR(world.ray({2.5, 9, 2.5}, {0, -1, 0}, 20).value().distance, 6.3, 0.02);
    EXPECT_EQ(world.at({0, 0, 0}), KARST_AIR);
    const std::string before = world.command(hash_all);
    materials[1] = KARST_AIR;
    EXPECT_THAT(refusal_of([&] { world.write(box, materials, densities); }),
                HasSubstr("1,0,0 is air, and has a density above 0"));
    materials[1] = 999;
    EXPECT_THAT(refusal_of([&] { world.write(box, materials); }), HasSubstr("has material 999"));
    EXPECT_THAT(refusal_of([&] {
                    world.write({0, 0, 0, 1, 1, 1}, materials);
                }),
                HasSubstr("`count`"));
    EXPECT_EQ(world.command(hash_all), before);
}

TEST(ApiEditing, StainsAndLightReadInBulkAsTheyDoOneByOne) {
    World world = World::from_text("extends = 'flat'\n[materials.lamp]\nemit = [30, 20, 9]");
    world.fill({31, 0, 0, 31, 0, 0}, world.material("lamp"));
    world.stain({33, -1, 0}, 2, {{9, 8, 7}});
    const Box box = {28, -2, -3, 36, 2, 2};
    std::vector<std::array<std::uint8_t, 4>> stains(volume_of(box)), levels(stains.size());
    world.read_stains(box, stains);
    world.read_light(box, levels);
    std::size_t i = 0;
    karst::VoxelBox{{28, -2, -3}, {36, 2, 2}}.for_each([&](karst::VoxelPos p) {
        ASSERT_EQ(levels[i], world.light({p.x, p.y, p.z}));
        const bool is_stained =
            world.command(fmt::format("get {} {} {}", p.x, p.y, p.z)).find("#090807") !=
            std::string::npos;
        ASSERT_EQ(stains[i++], (is_stained ? std::array<std::uint8_t, 4>{9, 8, 7, 255}
                                           : std::array<std::uint8_t, 4>{}));
    });
}

TEST(ApiEditing, EachBrushDoesItsOwnJobAndAStrokeIsOneStep) {
    World world = World::from_text(karst::rock_where("-y") + "[materials.ice]\nshape = 'smooth'");
    const auto ground = [&] {
        return 20 - world.ray({0.5, 20, 0.5}, {0, -1, 0}, 40).value().distance;
    };
    const auto dab = [&](std::int32_t tool, double radius, const char* material = "air",
                         std::uint32_t flags = 0) {
        return world.use_brush({tool,
                                flags,
                                {0.5, 0, 0.5},
                                radius,
                                world.material(material),
                                {1, 2, 3},
                                0,
                                {0, -1, 0},
                                {0, 5, 0}});
    };
    const std::string before = world.command(hash_all);
    world.begin_stroke();
    dab(KARST_TOOL_ADD, 1.5, "ice");
    EXPECT_NEAR(ground(), 1.5, 0.1);
    EXPECT_EQ(world.at({0, -1, 0}), world.material("stone"));
    dab(KARST_TOOL_PAINT, 4, "ice");
    EXPECT_EQ(world.at({0, -1, 0}), world.material("ice"));
    for (int i = 0; i < 4; ++i) dab(KARST_TOOL_SMOOTH, 5);
    EXPECT_THAT(ground(), testing::AllOf(testing::Gt(0), testing::Lt(1.3)));
    for (int i = 0; i < 9; ++i) dab(KARST_TOOL_FLATTEN, 5);
    EXPECT_NEAR(ground(), -1, 0.05);
    dab(KARST_TOOL_DIG, 3, "stone");
    EXPECT_NEAR(ground(), -3, 0.1);
    const std::int64_t stained = dab(KARST_TOOL_STAIN, 5);
    EXPECT_THAT(world.command("get 0 -4 0"), HasSubstr("#010203"));
    EXPECT_EQ(dab(KARST_TOOL_STAIN, 5, "air", KARST_WASH), stained);
    dab(KARST_TOOL_BLAST, 6);
    EXPECT_NEAR(ground(), -5.6, 0.6);
    EXPECT_EQ(dab(KARST_TOOL_BLOCKS, 2.5, "brick", KARST_BOXY), 125);
    world.end_stroke();
    world.undo();
    EXPECT_EQ(world.command(hash_all), before);
}

TEST(ApiEditing, AStrokeWithinAnotherIsPartOfIt) {
    World world("flat");
    const auto put = [&](int x) { world.fill({x, 9, 0, x, 9, 0}, world.material("stone")); };
    world.begin_stroke();
    put(0);
    world.begin_stroke();
    put(1);
    world.end_stroke();
    put(2);
    world.end_stroke();
    EXPECT_EQ(world.undo(), 3);
    EXPECT_THAT(refusal_of([&] { world.end_stroke(); }), HasSubstr("no stroke"));
}

TEST(ApiEditing, ABrushThatChangesNothingIsNoStepAndSendsNothing) {
    for (const char* preset : {"flat", "dungeon"}) {
        World world(preset, {.flags = KARST_RECORD_EDITS});
        const karst_body body = world.spawn();
        for (const std::int32_t tool : {KARST_TOOL_SMOOTH, KARST_TOOL_FLATTEN}) {
            karst_brush brush{.tool = tool, .radius = 3, .plane_normal = {0, 1, 0}};
            std::ranges::copy(body.feet, brush.centre);
            std::ranges::copy(body.feet, brush.plane_point);
            world.use_brush(brush);
            EXPECT_TRUE(world.take_edits().empty()) << preset << tool;
        }
    }
}

TEST(ApiEditing, ThePlainPollRefusesToLoseColliders) {
    World world("flat");
    world.add_view({0, 9, 0}, {.meshes = 32, .colliders = 32});
    EXPECT_THAT(refusal_of([&] { (void)world.poll(); }), HasSubstr("karst_poll_all"));
}

TEST(ApiEditing, CopiesStayAlikeThroughBytesAndALateOneThroughASnapshot) {
    const karst::TempFolder folder;
    const std::string recipe =
        karst::rock_where("3 * perlin(x / 9, z / 9) - y") + "[materials.wet]\nshape = 'liquid'";
    World host = World::from_text(recipe, {.flags = KARST_RECORD_EDITS}),
          guest = World::from_text(recipe, {.flags = KARST_RECORD_EDITS}),
          late = World::from_text(recipe);
    // The guest numbers its added materials differently.
    guest.paste(folder.write("b.mts", karst::mts_file(4, {1, 1, 1}, {"mod:other"})), {90, 9, 0});
    EXPECT_EQ(host.apply_edits(guest.take_edits()), 1);
    EXPECT_THAT(host.take_edits(), testing::IsEmpty());
    const std::vector<std::function<void()>> edits = {
        [&] { host.sphere({}, 7, KARST_AIR); },
        [&] {
            host.use_brush({KARST_TOOL_BLAST, 0, {9, 0, 0}, 5});
        },
        [&] {
            host.paste(folder.write("a.mts", karst::mts_file(4, {1, 1, 1}, {"mod:odd"})),
                       {0, 9, 0});
        },
        [&] {
            host.fill({-30, 5, -30, -28, 5, -28}, host.material("wet"));
        },
        [&] { host.tick(3); },
        [&] {
            host.stain({20, 0, 20}, 6, {{200, 0, 0}});
        },
        [&] { host.undo(); }};
    for (const auto& edit : edits) {
        edit();
        const std::vector<std::byte> bytes = kept(host.take_edits());
        EXPECT_GT(guest.apply_edits(bytes), 0);
        EXPECT_EQ(guest.apply_edits(bytes), 0);
        ASSERT_EQ(guest.command(hash_all), host.command(hash_all));
    }
    late.fill({-9, 30, -9, 9, 35, 9}, late.material("brick"));
    late.load_snapshot(host.snapshot());
    EXPECT_EQ(late.command(hash_all), host.command(hash_all));
    EXPECT_EQ(late.command("get 90 9 0"), host.command("get 90 9 0"));
    EXPECT_EQ(late.undo(), 0);
}

TEST(ApiEditing, UndoLeavesAloneWhatAnotherCopyHasChangedSince) {
    World mine("flat", {.flags = KARST_RECORD_EDITS}), yours("flat", {.flags = KARST_RECORD_EDITS});
    mine.fill({0, 0, 0, 3, 0, 0}, mine.material("brick"));
    yours.apply_edits(mine.take_edits());
    yours.fill({0, 0, 0, 0, 0, 0}, yours.material("sand"));
    mine.apply_edits(yours.take_edits());
    EXPECT_EQ(mine.undo(), 3);
    EXPECT_EQ(mine.at({0, 0, 0}), mine.material("sand"));
}

TEST(ApiEditing, BytesThatAreDamagedOrFromElsewhereChangeNothing) {
    World source("flat", {.flags = KARST_RECORD_EDITS}), target("flat"),
        other("flat", {.seed = 5, .flags = KARST_USE_SEED});
    source.sphere({}, 3, KARST_AIR);
    std::vector<std::byte> bytes = kept(source.take_edits());
    const std::string before = target.command(hash_all);
    for (std::size_t i = 8; i < bytes.size(); i += 7) {
        bytes[i] ^= std::byte{4};
        ASSERT_THAT(refusal_of([&] { target.apply_edits(bytes); }), HasSubstr("damaged"));
        bytes[i] ^= std::byte{4};
        ASSERT_THAT(refusal_of([&] { target.apply_edits(std::span(bytes).first(i)); }),
                    HasSubstr("cannot be applied"));
    }
    EXPECT_THAT(refusal_of([&] { other.apply_edits(bytes); }), HasSubstr("another recipe or seed"));
    EXPECT_THAT(refusal_of([&] { target.load_snapshot(bytes); }), HasSubstr("not a snapshot"));
    EXPECT_THAT(refusal_of([&] { target.apply_edits(source.snapshot()); }),
                HasSubstr("they are a snapshot"));
    EXPECT_THAT(refusal_of([&] { (void)target.take_edits(); }), HasSubstr("KARST_RECORD_EDITS"));
    EXPECT_EQ(target.command(hash_all), before);
}

}  // namespace
}  // namespace api_test
