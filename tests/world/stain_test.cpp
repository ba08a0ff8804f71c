#include "game/console.hpp"
#include "game/particles.hpp"
#include "support/lamp_shop.hpp"
#include "world/queries.hpp"

namespace karst {
namespace {

constexpr VoxelBox home = VoxelBox{}.grown(20);

TEST(Stains, TintSolidVoxelsUntilTheyAreReplaced) {
    TestWorld test(recipe_from(stone_where("-y") + "floor = { y = -9, material = 'brick' }"));
    Console console(test.world);
    const std::uint64_t clean = hash_voxels(test.world, home);
    const std::vector<std::pair<std::string, std::string>> talk = {
        {"stain 0.5 -0.5 0.5 1 #80FF00", R"({"changed":6})"},
        {"stain 0.5 -0.5 0.5 1 #80ff00 # again", R"({"changed":0})"},
        {"get -1 -1 0", R"({"material":"stone","stain":"#80ff00"})"},
        {"get 0 0 0", R"({"material":"air","stain":null})"},
        {"stain 0.5 -0.5 0.5 0 #000000", R"({"changed":1})"},
        {"get 0 -1 0", R"({"material":"stone","stain":"#000000"})"},
        {"set 0 -1 0 brick", R"({"changed":1})"},
        {"get 0 -1 0", R"({"material":"brick","stain":null})"},
        {"undo", R"({"changed":1})"},
        {"get 0 -1 0", R"({"material":"stone","stain":"#000000"})"},
        {"stain 0.5 -11.5 0.5 0 #123456", R"({"changed":1})"},
        {"stain 0 0 0 30 none", R"({"changed":7})"}};
    for (const auto& [command, answer] : talk) {
        EXPECT_EQ(console.run(command, {}), answer) << command;
        EXPECT_EQ(hash_voxels(test.world, home) == clean, command.ends_with("none")) << command;
    }
    for (const char* bad : {"stain 0 0 0 1", "stain 0 0 0 1 red", "stain 0 0 0 1 #12345",
                            "stain 0 0 0 -1 #123456", "light 0 0", "blast 0 0 0"})
        EXPECT_THAT(refusal([&] { (void)console.run(bad, {}); }), HasSubstr("fix: write")) << bad;
}

TEST(Stains, AreSavedAndUndoneWithEveryKindOfEdit) {
    const TempFolder folder;
    ThreadPool jobs(2);
    WorldFile::create(
        folder / "w.karst",
        recipe_from(rock_where("-y") + lamp_shop +
                    "[[stains]]\ncolor = '#336633'\nwhere = 'perlin(x / 5, y / 5, z / 5)'")
            .source);
    std::uint64_t edited = 0;
    {
        World world(folder / "w.karst", Access::write, jobs);
        const std::uint64_t untouched = hash_voxels(world, home);
        Random random(1);
        for (int i = 0; i < 100; ++i) edit_at_random(world, random, 12);
        for (int i = 0; i < 100; ++i) world.undo();
        EXPECT_EQ(hash_voxels(world, home), untouched);
        for (int i = 0; i < 100; ++i) world.redo();
        edited = hash_voxels(world, home);
        EXPECT_NE(edited, untouched);
    }
    EXPECT_EQ(hash_voxels(World(folder / "w.karst", Access::read, jobs), home), edited);
}

TEST(Stains, ComeFromTheRecipeAndOutliveANewOne) {
    const std::string stains = R"toml(
        [[regions]]
        material = "brick"
        where = "z > 0"
        [[stains]]
        color = "#00ff00"
        in = "stone"
        where = "x > 0"
        [[stains]]
        color = "#000000"
        strength = 0.5
        where = "y < -4")toml";
    TestWorld test(recipe_from(stone_where("-y") + stains));
    EXPECT_EQ(test.world.stain_at({1, -1, -1}), stain_of({0, 255, 0}));
    EXPECT_EQ(test.world.stain_at({1, -9, -1}), stain_of({0, 128, 0}));
    EXPECT_EQ(test.world.stain_at({1, -9, 1}), stain_of({80, 80, 80}));
    for (const VoxelPos clean : {VoxelPos{-1, -1, -1}, {1, -1, 1}, {1, 0, -1}})
        EXPECT_EQ(test.world.stain_at(clean), Stain::none);

    test.world.apply({.region = VoxelBox{{1, -3, 1}, {1, -1, 1}},
                      .mode = Edit::Mode::stain,
                      .stain = stain_of({9, 9, 9})});
    test.world.change_recipe(recipe_from(stone_where("-2 - y")));
    EXPECT_EQ(test.world.stain_at({1, -3, 1}), stain_of({9, 9, 9}));
    EXPECT_EQ(test.world.stain_at({1, -1, 1}), Stain::none);
    EXPECT_EQ(test.world.stain_at({1, -9, 1}), Stain::none);
}

TEST(Blast, DigsACraterAndLeavesSootRoundIt) {
    for (const auto recipe : {stone_where, rock_where}) {
        TestWorld test(recipe_from(recipe("-y")));
        const std::uint64_t whole = hash_voxels(test.world, home);
        test.world.apply({Sphere{{}, 8}, Material::air, Edit::Mode::blast});
        home.for_each([&](VoxelPos p) {
            const double far = glm::length(corner_of(p) + 0.5);
            const bool solid = test.world.at(p) != Material::air,
                       sooty = test.world.stain_at(p) != Stain::none;
            ASSERT_TRUE(far > 7.2 || !solid);
            ASSERT_TRUE(far <= 8 || solid == (p.y < 0));
            ASSERT_TRUE(far > 10 ? far < 11 || !sooty : sooty == solid);
        });
        EXPECT_LT(color_of(test.world.stain_at({0, -9, 0})).r, 110);
        test.world.undo();
        EXPECT_EQ(hash_voxels(test.world, home), whole);
    }
}

TEST(ParticleSystem, FlySmoothlyComeToRestAndPassNoWall) {
    TestWorld test("max(abs(x), abs(y - 5), abs(z)) - 5");
    ParticleSystem particles;
    const Sphere crater{{0, 0, 0}, 4};
    particles.burst(test.world, crater, {0, 1, 0});
    test.world.apply({crater, Material::air});
    EXPECT_GT(particles.debris().size(), 40);
    const FlareThrow thrown = ParticleSystem::aim_flare(test.world, {0, 5, 0}, {1, 0, 0}, {});
    particles.add_flare(thrown, {});
    for (int frame = 0; frame < 590; ++frame) {
        const Vec3 before = particles.flares()[0].position;
        particles.advance(test.world, frame % 50 == 49 ? 0.25 : 1 / 90.0, {});
        ASSERT_TRUE(frame % 50 == 49 ||
                    glm::distance(before, particles.flares()[0].position) < 0.25);
        for (const auto* all : {&particles.flares(), &particles.debris()}) {
            for (const Particle& particle : *all)
                ASSERT_EQ(test.world.at(voxel_at(particle.position)), Material::air);
        }
    }
    EXPECT_TRUE(particles.debris().empty());
    EXPECT_LT(glm::distance(particles.flares()[0].position, thrown.rest), 2);
    const Vec3 rest = particles.flares()[0].position;
    particles.advance(test.world, 0.01, {});
    EXPECT_LT(glm::distance(particles.flares()[0].position, rest), 0.005);
}

}  // namespace
}  // namespace karst
