#include "formats/png.hpp"
#include "support/studio.hpp"

namespace karst {
namespace {

using Picture = GpuTest;

TEST_F(Picture, ShowsGroundBelowAndSkyAboveFadingIntoFog) {
    TestWorld flat(load_recipe("flat"));
    Studio studio(*gpu, flat.world);
    Frame frame = Studio::frame_from({0, 20, 0}, {});
    frame.reach = 96;
    frame.cascades = 0;
    frame.passes.reset();
    const Renderer::Snapshot shot = studio.snap(frame);
    EXPECT_EQ(hue(shot.views[0].at(96, 185)), 'g');
    EXPECT_GT(shot.views[0].at(96, 90).b, 200);
    EXPECT_NEAR(shot.views[0].at(96, 110).b, shot.views[0].at(96, 97).b, 3);
    EXPECT_EQ(shot.stats.draws, 3);  // The land, the sky and the tone map.
    frame.hour = 0;
    EXPECT_LT(studio.snap(frame).views[0].at(96, 185).g, shot.views[0].at(96, 185).g / 2);
}

TEST_F(Picture, EachSideHasItsOwnTextureAndTheSunsShade) {
    TestWorld test(recipe_from(plain_world("2 - max(abs(x), abs(y), abs(z))") +
                               "top = { color = '#00c000' }\nbottom = { color = '#0000c0' }"));
    Studio studio(*gpu, test.world);
    const auto facing = [&](YawPitch look) {
        return studio.view(look.forward() * -6.0, look).at(96, 96);
    };
    EXPECT_EQ(hue(facing({0, -90})), 'g');
    EXPECT_EQ(hue(facing({0, 90})), 'b');
    for (const double yaw : {0, 90, 180, 270}) EXPECT_EQ(hue(facing({yaw, 0})), 'r') << yaw;
    EXPECT_GT(facing({0, 0}).r, facing({180, 0}).r + 20);  // At noon the sun is in the south.
}

TEST_F(Picture, UsersTexturesTileUprightAndBlendAtADistance) {
    const TempFolder folder;
    Image corners(32, 32);
    for (int i = 0; i < 32 * 32; ++i)
        corners.pixels[i] = i / 32 >= 16  ? Color{0, 0, 200}
                            : i % 32 < 16 ? Color{200, 0, 0}
                                          : Color{0, 200, 0};
    folder.write("t.png", encode_png(corners));
    TestWorld test(load_recipe(
        folder.write("r.toml", plain_world("max(abs(x), abs(z)) - 90") + "texture = 't.png'")));
    Studio studio(*gpu, test.world);
    for (const double yaw : {0, 90, 180, 270}) {
        // From 2 m, a block is 48 pixels.
        const Image near = studio.view(YawPitch{yaw, 0}.forward() * 88.0, {yaw, 0});
        for (int block = 0; block < 16; ++block) {
            const int x = block % 4 * 48, y = block / 4 * 48;
            EXPECT_EQ((std::string{hue(near.at(x + 1, y + 1)), hue(near.at(x + 46, y + 1)),
                                   hue(near.at(x + 1, y + 46))}),
                      "rgb")
                << yaw;
        }
    }
    Frame far = Studio::frame_from({}, {});
    far.cameras[0].left = far.cameras[0].bottom = -4;
    far.cameras[0].right = far.cameras[0].top = 4;
    const Image blended = studio.snap(far).views[0];
    for (int x = 86; x < 106; ++x) EXPECT_NEAR(blended.at(x, 90).r, blended.at(96, 96).r, 8);
}

TEST_F(Picture, CornersAreDarkerAndTheTargetIsMarked) {
    TestWorld test(recipe_from(plain_world("max(-y, x - 1)")));
    Studio studio(*gpu, test.world);
    Frame frame = Studio::frame_from({0, 2, 0}, {0, -90});
    frame.passes.reset();
    const Image plain = studio.snap(frame).views[0];
    EXPECT_LT(plain.at(141, 96).r, plain.at(90, 96).r - 30);
    EXPECT_NEAR(plain.at(40, 96).r, plain.at(90, 96).r, 2);
    frame.highlight = VoxelPos{-1, -1, -1};
    const Image marked = studio.snap(frame).views[0];
    EXPECT_GT(marked.at(48, 70).g, 150);
    EXPECT_EQ(marked.at(40, 70), plain.at(40, 70));
    frame.highlight.reset();
    frame.wireframe = true;
    EXPECT_GT(differing_pixels(studio.snap(frame).views[0], plain), 100);
}

TEST_F(Picture, NoSkySparklesThroughAClosedCave) {
    // Patches of a second red make T-junctions everywhere.
    TestWorld test(recipe_from(
        plain_world(
            "max(abs(x) / 9, abs(y), abs(z) / 9) - 6 + 2 * perlin(x / 20, y / 20, z / 20)") +
        "[materials.rose]\ncolor = '#c00001'\npattern = 'plain'\n[[lodes]]\nmaterial = "
        "'rose'\nscale = 3\nthreshold = 0.1"));
    for (const std::uint32_t samples : {1, 4}) {
        Studio studio(*gpu, test.world, {.samples = samples});
        Random random(1);
        int sparkles = 0;
        for (int round = 0; round < 40; ++round) {
            const Image picture =
                studio.view({random.real(-9, 9), random.real(-4, 4), random.real(-9, 9)},
                            {random.real(0, 360), random.real(-40, 40)});
            for (const Color pixel : picture.pixels) sparkles += pixel.b > 100;
        }
        EXPECT_EQ(sparkles, 0) << samples;
    }
}

TEST_F(Picture, MultisamplingSoftensEdges) {
    TestWorld test(recipe_from(plain_world("2 - max(abs(x), abs(y), abs(z))")));
    const auto blended_pixels = [&](std::uint32_t samples) {
        const Image picture =
            Studio(*gpu, test.world, {.samples = samples}).view({4, 5, 6}, {-35, -45});
        return std::count_if(picture.pixels.begin(), picture.pixels.end(),
                             [](Color c) { return c.g > 60 && c.b < 205; });
    };
    EXPECT_GT(blended_pixels(4), blended_pixels(1) + 80);
}

TEST_F(Picture, IsTheSameAtTheEdgeOfTheWorld) {
    TestWorld test(recipe_from(plain_world("3 - length(x % 16 - 8, y % 16 - 8, z % 16 - 8)")));
    Studio studio(*gpu, test.world);
    const auto from = [&](Vec3 corner) {
        Frame frame = Studio::frame_from(corner + Vec3(0.25, 0.5, 0.75), {30, -20});
        frame.atmosphere.clouds = 0;  // They differ from place to place.
        return studio.snap(frame).views[0].pixels;
    };
    EXPECT_TRUE(from({}) == from({1e9, -1e9, 1e9}));
}

TEST_F(Picture, CullingAndBatchingChangeOnlyTheCost) {
    TestWorld hills(load_recipe("hills"));
    Frame frame = Studio::frame_from({3, 115, 3}, {40, -60});
    frame.cascades = 0;
    frame.passes.reset();
    const Renderer::Snapshot culled = Studio(*gpu, hills.world).snap(frame);

    const Gpu minimal({.validate = !on_windows, .minimal = true});
    for (const double side : {-300, 300})
        frame.culling.push_back(Camera::looking(
            Vec3(side), {side < 0 ? 135.0 : -45.0, side < 0 ? 35.0 : -35.0}, 120, 1));
    const Renderer::Snapshot everything = Studio(minimal, hills.world).snap(frame);
    EXPECT_LT(differing_pixels(culled.views[0], everything.views[0]), 10);
    EXPECT_LT(culled.stats.triangles, everything.stats.triangles * 3 / 5);
    EXPECT_EQ(culled.stats.draws, 3);  // The land, the sky and the tone map.
    EXPECT_GT(everything.stats.draws, 100);
}

// The ball is wholly in view, as lavapipe 22.3 puts triangles that it clips into the wrong view.
TEST_F(Picture, TwoViewsInOnePassEqualTwoPasses) {
    TestWorld test(recipe_from(plain_world("5 - length(x - 7, y - 3, z + 12)")));
    Frame left = Studio::frame_from({1, 1, 1}, {20, 10}),
          right = Studio::frame_from({1.5, 1, 1}, {20, 10}), both = left;
    // Both eyes see the clouds from one place.
    left.atmosphere.clouds = right.atmosphere.clouds = both.atmosphere.clouds = 0;
    right.cameras[0].left = -0.7;
    both.cameras.push_back(right.cameras[0]);
    const Renderer::Snapshot stereo = Studio(*gpu, test.world, {.views = 2}).snap(both);
    Studio mono(*gpu, test.world);
    EXPECT_EQ(differing_pixels(stereo.views[0], mono.snap(left).views[0]), 0);
    EXPECT_EQ(differing_pixels(stereo.views[1], mono.snap(right).views[0]), 0);
    EXPECT_GT(differing_pixels(stereo.views[0], stereo.views[1]), 1000);
}

TEST_F(Picture, FollowsEditsAsMeshesAreReplaced) {
    TestWorld flat(load_recipe("flat"));
    Studio studio(*gpu, flat.world);
    const Image before = studio.view({0, 5, 0}, {0, -70});
    for (int round = 0; round < 5; ++round) {
        flat.world.apply({Sphere{{}, 3.0 + round}, Material::air});
        EXPECT_GT(differing_pixels(studio.view({0, 5, 0}, {0, -70}), before), 1000);
        flat.world.undo();
        EXPECT_EQ(differing_pixels(studio.view({0, 5, 0}, {0, -70}), before), 0);
    }
}

TEST(RangeAllocator, NeverOverlapsAndMergesBackIntoOne) {
    RangeAllocator ranges(1000);
    std::vector<bool> used(1000);
    std::vector<std::pair<std::uint32_t, std::uint32_t>> held;
    Random random(1);
    for (int round = 0; round < 3000; ++round) {
        const auto size = static_cast<std::uint32_t>(random.integer(1, 90));
        if (const auto start = ranges.allocate(size)) {
            held.emplace_back(*start, size);
            for (std::uint32_t i = *start; i < *start + size; ++i) {
                ASSERT_FALSE(used.at(i));
                used[i] = true;
            }
        } else {
            std::swap(held[random.next() % held.size()], held.back());
            ranges.free(held.back().first, held.back().second);
            std::fill_n(used.begin() + held.back().first, held.back().second, false);
            held.pop_back();
        }
    }
    for (const auto& [start, size] : held) ranges.free(start, size);
    EXPECT_EQ(ranges.allocate(1000), 0);
}

}  // namespace
}  // namespace karst
