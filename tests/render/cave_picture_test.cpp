#include "support/studio.hpp"
#include "view/world_frame.hpp"

namespace karst {
namespace {

using CavePicture = GpuTest;

std::string red_rock(const std::string& density) {
    return plain_world(density) + "shape = 'smooth'\n";
}
const std::string dark = "[atmosphere]\nsky = false\nambient = '#404040'\n";

Frame frame_from(const World& world, Vec3 eye, YawPitch look) {
    return frame_in(world, Camera::looking(eye, look, 90, 1));
}

/// The greatest difference between neighbouring pixels along a row.
int sharpest_step(const Image& picture, int row) {
    int most = 0;
    for (int x = 1; x < picture.width; ++x)
        most = std::max(most, std::abs(picture.at(x, row).b - picture.at(x - 1, row).b));
    return most;
}

TEST_F(CavePicture, NoSkyShowsBetweenChunksOrBetweenBlocksAndRock) {
    TestWorld test(
        recipe_from(red_rock("length(x, y, z) - 14 + 3 * perlin(x / 4, y / 4, z / 4)") +
                    "[materials.tile]\ncolor = '#c00000'\npattern = 'plain'\n[[lodes]]\nmaterial = "
                    "'tile'\nscale = 4\nthreshold = 0.1\nwhere = 'length(x, y, z) < 19'"));
    test.fill({-20, -20, 3}, {20, -5, 3}, "tile");
    Studio studio(*gpu, test.world, {.samples = 1});
    Random random(1);
    int leaks = 0;
    for (int round = 0; round < 25; ++round) {
        const Image picture =
            studio.view({random.real(-4, 4), random.real(-4, 4), random.real(-4, 2)},
                        {random.real(0, 360), random.real(-90, 90)});
        for (const Color pixel : picture.pixels) leaks += pixel.b > 100;
    }
    EXPECT_EQ(leaks, 0);
}

TEST_F(CavePicture, ABlockFlushWithTheFloorDoesNotFlickerAndAWallLeavesNoGap) {
    TestWorld test(
        recipe_from(red_rock("-y") + "[materials.tile]\ncolor = '#00c000'\npattern = 'plain'"));
    test.fill({-3, -1, -3}, {2, -1, 2}, "tile");
    const Image flush = Studio(*gpu, test.world).view({0.1, 2, 0.2}, {20, -90});
    for (const Color pixel : flush.pixels) ASSERT_EQ(hue(pixel), 'g');

    TestWorld low(recipe_from(red_rock("-0.4 - y") +
                              "[materials.tile]\ncolor = '#00c000'\npattern = 'plain'"));
    low.fill({-40, 0, -3}, {40, 9, -3}, "tile");
    const Image wall = Studio(*gpu, low.world).view({0, -0.15, 0}, {});
    for (const Color pixel : wall.pixels) ASSERT_LT(pixel.b, 100);
}

TEST_F(CavePicture, MaterialsBlendAcrossTheirBorder) {
    TestWorld test(recipe_from(red_rock("-y") +
                               "[materials.moss]\nshape = 'smooth'\ncolor = '#00c000'\npattern = "
                               "'plain'\n[[regions]]\nmaterial = 'moss'\nwhere = 'x > 0'"));
    const Image picture = Studio(*gpu, test.world).view({0, 2, 0}, {0, -90});
    EXPECT_EQ((std::string{hue(picture.at(60, 96)), hue(picture.at(130, 96))}), "rg");
    for (int x = 1; x < picture.width; ++x)
        ASSERT_NEAR(picture.at(x, 96).r + picture.at(x, 96).g,
                    picture.at(x - 1, 96).r + picture.at(x - 1, 96).g, 45);
    EXPECT_TRUE(picture.at(96, 96).r > 80 && picture.at(96, 96).g > 80);
}

TEST_F(CavePicture, TheLampLightsWhatIsAheadAndTheBrushShows) {
    TestWorld test(recipe_from(red_rock("length(x, y, z) - 8") + dark));
    Studio studio(*gpu, test.world);
    Frame frame = frame_from(test.world, {}, {});
    frame.passes.reset();
    const Image lit = studio.snap(frame).views[0];
    frame.atmosphere.lamp = false;
    const Image unlit = studio.snap(frame).views[0];
    EXPECT_GT(lit.at(96, 96).r, unlit.at(96, 96).r + 90);
    EXPECT_GT(lit.at(96, 96).r, lit.at(2, 2).r + 50);
    frame.brush = Sphere{{0, 0, -8}, 2};
    const Image marked = studio.snap(frame).views[0];
    EXPECT_GT(marked.at(96, 96).g, unlit.at(96, 96).g + 5);
    EXPECT_EQ(marked.at(60, 96), unlit.at(60, 96));
}

TEST_F(CavePicture, IceGlowsInTheDarkAndIsBrighterAtGrazingAngles) {
    const auto floor_of = [&](const std::string& keys) {
        TestWorld test(recipe_from(red_rock("-y") + keys + dark + "lamp = false"));
        return Studio(*gpu, test.world).snap(frame_from(test.world, {0, 1, 0}, {0, -40})).views[0];
    };
    const Image matt = floor_of(""), glossy = floor_of("gloss = 1\n"),
                glowing = floor_of("glow = 2\n");
    EXPECT_GT(glossy.at(96, 25).g, glossy.at(96, 190).g + 25);
    EXPECT_NEAR(matt.at(96, 25).g, matt.at(96, 190).g, 2);
    EXPECT_GT(glowing.at(96, 190).r, matt.at(96, 190).r + 20);
}

TEST_F(CavePicture, TheLensBlursOnlyWhatIsOutOfFocus) {
    TestWorld test(recipe_from(plain_world("min(-x, 1 - abs(z + 2))")));
    Studio studio(*gpu, test.world);
    Frame frame = Studio::frame_from({0, 0.5, -0.4}, {});
    const auto edge = [&](std::optional<double> focus) {
        frame.focus = focus;
        return sharpest_step(studio.snap(frame).views[0], 100);
    };
    const int sharp = edge({});
    EXPECT_GT(sharp, 150);
    EXPECT_LT(edge(0.3), sharp * 0.85);
    TestWorld far(recipe_from(plain_world("min(-x, 1 - abs(z + 40))")));
    frame.focus = 39;
    EXPECT_GT(sharpest_step(Studio(*gpu, far.world).snap(frame).views[0], 100), 150);
}

TEST_F(CavePicture, WaterTakesRedWithDistanceAndMovesWithTime) {
    TestWorld test(
        recipe_from("[terrain]\nmaterial = 'chalk'\ndensity = '-y'\nflood = { y = 9, material = "
                    "'water' }\n[materials.chalk]\nshape = 'smooth'\n"
                    "color = '#c0c0c0'\npattern = 'plain'\n[materials.water]\nshape = "
                    "'liquid'\ncolor = '#2080d0'"));
    Studio studio(*gpu, test.world);
    Frame frame = frame_from(test.world, {0, 2, 0}, {0, -30});
    const Image now = studio.snap(frame).views[0];
    EXPECT_GT(now.at(96, 190).r, now.at(96, 46).r + 40);
    EXPECT_EQ(hue(now.at(96, 46)), 'b');
    frame.seconds = 2;
    EXPECT_GT(differing_pixels(studio.snap(frame).views[0], now), 3000);
    EXPECT_EQ(hue(studio.snap(frame_from(test.world, {0, 14, 0}, {0, -40})).views[0].at(96, 60)),
              'b');
}

}  // namespace
}  // namespace karst
