#include "app/game.hpp"
#include "support/lamp_shop.hpp"
#include "support/studio.hpp"

namespace karst {
namespace {

using LightPicture = GpuTest;

constexpr int middle = extent.width / 2;

/// Solid white all through, with no light but what is put in it.
Recipe white_rock(const std::string& shape = "cube") {
    return recipe_from(
        "[atmosphere]\nsky = false\nambient = '#000000'\nlamp = false\nfog_distance = 1e6\n"
        "[terrain]\ndensity = 1\nmaterial = 'rock'\n[materials.rock]\ncolor = '#e0e0e0'\npattern = "
        "'plain'\nshape = '" +
        shape + "'\n[materials.sun]\nemit = [27, 27, 27]\n" + lamp_shop);
}

Frame frame_of(const World& world, Vec3 eye, YawPitch look) {
    Frame frame = frame_in(world, Camera::looking(eye, look, 90, 1));
    frame.reach = 1000;
    return frame;
}

int brightest(const Image& image) {
    int most = 0;
    for (const Color pixel : image.pixels)
        most = std::max({most, int{pixel.r}, int{pixel.g}, int{pixel.b}});
    return most;
}

TEST_F(LightPicture, AWhiteFloorTurnsPinkBesideARedWall) {
    for (const char* shape : {"cube", "smooth"}) {
        TestWorld test(white_rock(shape));
        test.fill({-9, 0, -9}, {9, 6, 9}, "air");
        test.fill({0, 6, 0}, {0, 6, 0}, "sun");
        Studio studio(*gpu, test.world);
        const auto floor_at = [&](double x) {
            return studio.snap(frame_of(test.world, {x, 2, 0.5}, {0, -90}))
                .views[0]
                .at(middle, middle);
        };
        const auto redness = [](Color c) { return c.r - c.g; };
        test.fill({-1, 0, -9}, {-1, 3, 9}, "white");
        EXPECT_LE(redness(floor_at(0.7)), 2) << shape;
        test.fill({-1, 0, -9}, {-1, 3, 9}, "crimson");
        const Color near = floor_at(0.7);
        EXPECT_GT(redness(near), 15) << shape;
        EXPECT_GT(near.g, 60) << shape;
        EXPECT_GT(redness(near), redness(floor_at(2.7))) << shape;
        EXPECT_LE(redness(floor_at(6.5)), 2) << shape;
        // Nor does the colour go through a wall.
        test.fill({0, 0, -9}, {0, 3, 9}, "white");
        EXPECT_LE(redness(floor_at(1.7)), 2) << shape;
    }
}

TEST_F(LightPicture, NothingLeaksThroughAThinWallOrADiagonalGap) {
    for (const char* shape : {"cube", "smooth"}) {
        TestWorld test(white_rock(shape));
        test.fill({-6, 0, -6}, {6, 4, 6}, "air");
        // Its columns touch only at their edges, and it crosses the corner of four chunks.
        for (int i = -7; i <= 7; ++i) test.fill({i, -1, -i}, {i, 5, -i}, "white");
        Studio studio(*gpu, test.world);
        const auto dark_side = [&] {
            return brightest(
                studio.snap(frame_of(test.world, {-2.5, 2, -2.5}, {135, -20})).views[0]);
        };
        const int unlit = dark_side();
        test.fill({1, 0, 0}, {1, 0, 0}, "lamp");
        EXPECT_GT(brightest(studio.snap(frame_of(test.world, {4, 2, 4}, {315, -20})).views[0]),
                  200);
        EXPECT_LE(dark_side(), unlit + 1) << shape;
        EXPECT_LT(unlit, 8);
        test.fill({0, 2, 0}, {0, 2, 0}, "air");
        EXPECT_GT(dark_side(), 100) << shape;
    }
}

TEST_F(LightPicture, LightHasNoSeamAtChunkBorders) {
    TestWorld test(white_rock());
    test.fill({-12, 0, -12}, {12, 9, 12}, "air");
    test.fill({3, 7, -2}, {3, 7, -2}, "sun");
    const Image floor =
        Studio(*gpu, test.world).snap(frame_of(test.world, {0, 4, 0}, {0, -90})).views[0];
    int steepest = 0;
    for (int y = 1; y < floor.height; ++y) {
        for (int x = 1; x < floor.width; ++x)
            steepest = std::max({steepest, std::abs(floor.at(x, y).g - floor.at(x - 1, y).g),
                                 std::abs(floor.at(x, y).g - floor.at(x, y - 1).g)});
    }
    EXPECT_LE(steepest, 3);
    EXPECT_GT(floor.at(180, 60).g - floor.at(10, 180).g, 50);
}

TEST_F(LightPicture, GlassTintsWhatIsSeenAndLitThroughIt) {
    TestWorld test(white_rock());
    test.fill({-3, -3, -9}, {3, 3, 9}, "air");
    test.fill({0, 3, -7}, {0, 3, -7}, "sun");
    Studio studio(*gpu, test.world);
    const auto seen = [&](YawPitch look) {
        return studio.snap(frame_of(test.world, {0.5, 0.5, -1.5}, look));
    };
    EXPECT_EQ(hue(seen({}).views[0].at(middle, middle)), '-');
    const std::size_t bare = studio.scene.stats().triangles;
    test.fill({-3, -3, -5}, {3, 3, -4}, "red_glass");
    EXPECT_EQ(hue(seen({}).views[0].at(middle, middle)), 'r');
    EXPECT_EQ(hue(seen({90, 0}).views[0].at(middle, middle)), 'r');
    // Two sides in each of four chunks, and no face within.
    EXPECT_EQ(studio.scene.stats().triangles - bare, 2 * 4 * 2);
}

TEST_F(LightPicture, LeavesAndPlantsHaveHoles) {
    TestWorld test(recipe_from(plain_world("min(-6 - z, 9 - y)") + lamp_shop +
                               "[materials.fern]\nshape = 'plant'\ncolor = '#30c020'"));
    Studio studio(*gpu, test.world);
    for (const char* material : {"leaves", "fern"}) {
        test.fill({0, 0, -1}, {0, 0, -1}, material);
        const Image image = studio.view({0.5, 0.4, 0.55}, {});
        std::map<char, int> hues;
        for (int i = 0; i < 64 * 64; ++i)
            ++hues[hue(image.at(middle - 32 + i % 64, middle - 32 + i / 64))];
        EXPECT_GT(hues['g'], 600) << material;
        EXPECT_GT(hues['r'], 80) << material;
    }
}

TEST_F(LightPicture, AStainColoursItsOwnVoxelsAlone) {
    for (const char* shape : {"cube", "smooth"}) {
        TestWorld test(white_rock(shape));
        test.fill({-9, 0, -9}, {9, 6, 9}, "air");
        test.fill({0, 6, 0}, {0, 6, 0}, "sun");
        Studio studio(*gpu, test.world);
        const auto floor = [&] {
            return studio.snap(frame_of(test.world, {0.5, 3, 0.5}, {0, -90})).views[0];
        };
        EXPECT_EQ(hue(floor().at(middle, middle)), '-');
        test.world.apply({.region = Sphere{{0.5, -0.5, 0.5}, 0},
                          .mode = Edit::Mode::stain,
                          .stain = stain_of({20, 40, 220})});
        EXPECT_EQ(hue(floor().at(middle, middle)), 'b') << shape;
        EXPECT_EQ(hue(floor().at(middle + 32, middle)), '-') << shape;
        EXPECT_EQ(studio.scene.stats().remeshed, 0);
    }
}

TEST_F(LightPicture, AMovingLightCastsShadowsAndMovesWithinAVoxel) {
    TestWorld test(white_rock());
    test.fill({-9, 0, -9}, {9, 6, 9}, "air");
    test.fill({0, 0, -9}, {0, 2, 9}, "white");
    Studio studio(*gpu, test.world);
    int last = 0;
    for (const double z : {2.9, 2.5, 2.1}) {
        Frame frame = frame_of(test.world, {0.5, 6, 0.5}, {0, -90});
        frame.lights.emplace_back(test.world, Vec3(-2.5, 1, z), glm::vec3(0, 2, 0));
        const Image image = studio.snap(frame).views[0];
        EXPECT_EQ(hue(image.at(48, middle)), 'g');
        EXPECT_GT(image.at(48, middle).g, std::exchange(last, image.at(48, middle).g) + 1);
        EXPECT_LT(image.at(140, middle).g, 8);
    }
}

TEST_F(LightPicture, ACaveIsDarkAndTheEyeAdaptsToIt) {
    TestWorld test("-y");
    test.fill({-5, -20, -5}, {5, -15, 5}, "air");
    Game game(test.world, {.view = 32});
    const auto after = [&](Vec3 feet, double seconds) {
        game.player().teleport(feet);
        game.scene().load({feet}, [](const std::vector<MeshChange>&) {});
        for (int i = 0; i < 10; ++i) {
            (void)game.advance({}, seconds / 10);
            game.scene().wait(1);
        }
        return game.frame(70, 1).eye.exposure;
    };
    EXPECT_EQ(after({0, 0, 0}, 1), 1);
    EXPECT_LT(after({0, -20, 0}, 0.3), 1.5);
    EXPECT_GT(after({0, -20, 0}, 9), 3.8);
    Frame in_cave = game.frame(70, 1);
    in_cave.highlight.reset();
    EXPECT_LT(after({0, 0, 0}, 2), 1.05);
    game.scene().wait(1);

    TestWorld same("-y");
    same.fill({-5, -20, -5}, {5, -15, 5}, "air");
    EXPECT_LT(brightest(Studio(*gpu, same.world).snap(in_cave).views[0]), 20);
}

TEST_F(LightPicture, CullingWhatRockHidesLeavesThePictureAsItIs) {
    Random random(1);
    for (const char* preset : {"dungeon", "hills", "ice-cave", "sea-cave"}) {
        TestWorld test(load_recipe(preset));
        Studio studio(*gpu, test.world, {.is_standalone = true});
        std::size_t hidden = 0;
        for (int views = 0; views < 8;) {
            // Some of them right on a border between chunks.
            Vec3 eye{random.real(-30, 30), random.real(-30, 50), random.real(-30, 30)};
            if (views % 3 == 0) eye[views / 3 % 2 * 2] = 0;
            Frame frame = frame_of(test.world, eye, {random.real(0, 360), random.real(-50, 50)});
            if (!frame.occlusion) continue;
            frame.atmosphere.lamp = true;
            frame.eye.daylight = 0;  // Else there is no search.
            frame.passes.reset();    // They would spread one stray sample.
            const Renderer::Snapshot culled = studio.snap(frame);
            frame.occlusion = false;
            const Renderer::Snapshot whole = studio.snap(frame);
            // A rare sample slips between two quads, and shows whatever is drawn behind.
            ASSERT_LE(differing_pixels(culled.views[0], whole.views[0]), 1)
                << preset << " " << views;
            EXPECT_EQ(culled.stats.triangles + culled.stats.hidden_triangles,
                      whole.stats.triangles);
            hidden += culled.stats.hidden_triangles;
            ++views;
        }
        EXPECT_GT(hidden, 0) << preset;
    }
}

}  // namespace
}  // namespace karst
