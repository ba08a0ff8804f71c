// OpenGL ES against Vulkan, and the standalone shaders against the desktop's.
#include "support/gl_test.hpp"
#include "support/studio.hpp"

#include "app/game.hpp"
#include "formats/png.hpp"

namespace karst {
namespace {

using BackEnds = GlTest;

/// The mean over blocks of so many pixels a side, in steps of 255.
double mean_difference(const Image& a, const Image& b, int block = 1) {
    double sum = 0;
    for (int y = 0; y < a.height; y += block) {
        for (int x = 0; x < a.width; x += block) {
            for (const auto channel : {&Color::r, &Color::g, &Color::b}) {
                int total = 0;
                for (int i = 0; i < block * block; ++i)
                    total += a.at(x + i % block, y + i / block).*channel -
                             b.at(x + i % block, y + i / block).*channel;
                sum += std::abs(total);
            }
        }
    }
    return sum / (3.0 * a.width * a.height);
}

/// A loaded game, with glass, a stain and a flare in front of the player.
struct Staged {
    explicit Staged(const char* preset, double view)
        : test(load_recipe(preset)), game(test.world, {.view = view, .detail = 64}) {
        const Vec3 ahead = game.player().eye() + game.player().look.forward() * 3.0;
        if (const auto glass = test.world.materials().find("glass"))
            test.world.apply({VoxelBox{voxel_at(ahead), voxel_at(ahead)}, *glass});
        game.console().run(fmt::format("stain {} {} {} 2.5 #c04080", ahead.x, ahead.y - 2, ahead.z),
                           {});
        game.act(Action::throw_flare);
        game.scene().load({game.player().eye()}, [](const std::vector<MeshChange>&) {});
        (void)game.advance({}, 0.2);
    }

    Image seen_by(Renderer&& renderer, const Frame& frame) {
        renderer.apply(game.scene().everything_shown());
        return renderer.snapshot(frame, extent).views.back();
    }

    TestWorld test;
    Game game;
};

TEST_F(BackEnds, DrawTheSameOutdoorsAndTheShortShadersLookLikeTheLong) {
    Staged staged("overworld", 400);
    const MaterialTable& materials = staged.test.world.materials();
    Frame frame = staged.game.frame(70, 1);
    frame.atmosphere.clouds = 0;  // Theirs lie in other places.
    ASSERT_FALSE(frame.lights.empty());
    std::vector<Image> pictures;
    for (const bool is_standalone : {false, true}) {
        pictures.push_back(staged.seen_by(
            VulkanRenderer(*gpu, materials, {.is_standalone = is_standalone}), frame));
        EXPECT_LT(
            mean_difference(
                pictures.back(),
                staged.seen_by(GlRenderer(materials, {.is_standalone = is_standalone}), frame)),
            2);
    }
    EXPECT_THAT(mean_difference(pictures[0], pictures[1], 16),
                testing::AllOf(testing::Gt(0.1), testing::Lt(10)));
}

TEST_F(BackEnds, ALargePictureInflatesNoOtherTextureAndIsDrawnAsItself) {
    Image picture(256, 256);
    std::ranges::fill(picture.pixels, Color{0, 0, 200});
    TestWorld test(read_recipe_in_memory(
        "r",
        plain_world("min(-z - 3, 4 - y)") +
            "[materials.poster]\ntexture = 'p.png'\n[materials.rock]\nshape = 'smooth'\n",
        {{"p.png", encode_png(picture)}}, {}));
    const MaterialAtlas atlas(test.world.materials());
    EXPECT_EQ(std::tuple(atlas.small_blocks[0][0].width, atlas.large_blocks[0][0].width,
                         atlas.large_blocks[0].size()),
              std::tuple(16, 256, 1));
    test.fill({-9, -9, -3}, {-1, 3, -3}, "poster");
    const Frame frame = Studio::frame_from({0, 0, 2}, {});

    const auto check = [&](Renderer&& renderer) {
        Scene scene(test.world, {.view = 32});
        scene.load({frame.cameras[0].eye},
                   [&](std::vector<MeshChange> changes) { renderer.apply(std::move(changes)); });
        const Image view = renderer.snapshot(frame, extent).views[0];
        EXPECT_EQ(std::pair(hue(view.at(60, 96)), hue(view.at(130, 96))), std::pair('b', 'r'));
    };
    for (const bool is_standalone : {false, true}) {
        check(VulkanRenderer(*gpu, test.world.materials(), {.is_standalone = is_standalone}));
        check(GlRenderer(test.world.materials(), {.is_standalone = is_standalone}));
    }
}

TEST_F(BackEnds, DrawShapedBlocksJustWhereRaysMeetThem) {
    TestWorld test(recipe_from(plain_world("-1") +
                               "[materials.step]\nlike = 'red'\nshape = "
                               "'stairs'\n[materials.rail]\nlike = 'red'\nshape = 'fence'\n"));
    Console console(test.world);
    for (const char* line : {"fill -2 0 -3 0 0 -3 step[facing=east]", "set -1 1 -3 step[half=top]",
                             "fill 1 -1 -3 1 0 -2 rail", "set 0 -1 -2 red"})
        (void)console.run(line, {});
    const Frame frame = Studio::frame_from({0.1, 0.9, 0.2}, {});
    const auto check = [&](Renderer&& renderer) {
        Scene scene(test.world, {.view = 32});
        scene.load({frame.cameras[0].eye},
                   [&](std::vector<MeshChange> changes) { renderer.apply(std::move(changes)); });
        const Image picture = renderer.snapshot(frame, extent).views[0];
        int met = 0, wrong = 0;
        for (int y = 0; y < picture.height; ++y) {
            for (int x = 0; x < picture.width; ++x) {
                const bool hits = raycast(test.world, frame.cameras[0].eye,
                                          {(x + 0.5) / 96 - 1, 1 - (y + 0.5) / 96, -1}, 9)
                                      .has_value();
                met += hits ? 1 : 0;
                wrong += hits != (hue(picture.at(x, y)) == 'r') ? 1 : 0;
            }
        }
        EXPECT_GT(met, 5000);
        EXPECT_LT(wrong, met / 25);
    };
    for (const bool is_standalone : {false, true}) {
        check(VulkanRenderer(*gpu, test.world.materials(), {.is_standalone = is_standalone}));
        check(GlRenderer(test.world.materials(), {.is_standalone = is_standalone}));
    }
}

TEST_F(BackEnds, DrawTheSameUnderWaterWithNoExtensionsAndWithBlur) {
    Staged staged("sea-cave", 48);
    const MaterialTable& materials = staged.test.world.materials();
    Frame frame = staged.game.frame(70, 1);
    for (const bool is_standalone : {false, true}) {
        frame.focus = is_standalone ? std::nullopt : std::optional(0.5);
        EXPECT_LT(mean_difference(
                      staged.seen_by(
                          VulkanRenderer(*gpu, materials, {.is_standalone = is_standalone}), frame),
                      staged.seen_by(GlRenderer(materials, {.is_standalone = is_standalone,
                                                            .features = {.float_targets = true}}),
                                     frame)),
                  2);
    }
}

TEST_F(BackEnds, WithNoFloatTargetsTheLongShadersDrawInOnePassAndLookMuchTheSame) {
    Staged staged("dungeon", 48);
    const MaterialTable& materials = staged.test.world.materials();
    Frame frame = staged.game.frame(70, 1);
    frame.passes.reset();
    EXPECT_THAT(mean_difference(staged.seen_by(GlRenderer(materials), frame),
                                staged.seen_by(GlRenderer(materials, {.features = {}}), frame)),
                testing::AllOf(testing::Gt(0.1), testing::Lt(3)));
}

TEST_F(BackEnds, DrawTheSameEyesStraightIntoAHeadsetsFramebuffer) {
    Staged staged("dungeon", 48);
    const MaterialTable& materials = staged.test.world.materials();
    const Camera left = staged.game.frame(90, 1).cameras[0];
    Camera right = left;
    right.eye += left.axes[0] * 0.3;
    const Frame frame = staged.game.frame({left, right});
    const Image wanted = staged.seen_by(
        VulkanRenderer(*gpu, materials, {.views = 2, .samples = 1, .is_standalone = true}), frame);

    GlRenderer renderer(materials, {.is_standalone = true});
    renderer.apply(staged.game.scene().everything_shown());
    const GlObject framebuffer(GlKind::framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    const int side = wanted.width;
    const Extent both{2 * extent.width, extent.height};
    const GlObject color = attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, both),
                   depth = attach_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, both);
    renderer.draw(
        frame,
        {GlTarget::Kind::side_by_side, framebuffer, {{{0, 0, side, side}, {side, 0, side, side}}}});
    std::array eyes = {Image(side, side), Image(side, side)};
    for (int row = 0; row < 2 * side; ++row)
        glReadPixels(row / side * side, side - 1 - row % side, side, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                     &eyes[row / side].at(0, row % side));
    EXPECT_LT(mean_difference(wanted, eyes[1]), 2);
    EXPECT_GT(mean_difference(wanted, eyes[0]), 4);
}

TEST_F(BackEnds, OpenGlTimesThePassesOfALaterFrameWithoutWaiting) {
    if (!GlFeatures::find().timer_queries) GTEST_SKIP() << "this driver has no timer queries";
    Staged staged("dungeon", 48);
    GlRenderer renderer(staged.test.world.materials());
    renderer.apply(staged.game.scene().everything_shown());
    const GlObject framebuffer(GlKind::framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    const GlObject color = attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, extent);
    const GlTarget target{.framebuffer = framebuffer,
                          .viewports = {{{0, 0, extent.width, extent.height}}}};
    Frame frame = staged.game.frame(70, 1);
    frame.times_passes = true;
    EXPECT_THAT(renderer.draw(frame, target).passes, testing::IsEmpty());
    glFinish();
    std::map<std::string, double> seconds;
    for (const PassTime& pass : renderer.draw(frame, target).passes)
        seconds[pass.name] += pass.seconds;
    EXPECT_GT(seconds["opaque terrain"], 0);
    EXPECT_TRUE(seconds.contains("tone map"));
    frame.times_passes = false;
    EXPECT_THAT(renderer.draw(frame, target).passes, testing::IsEmpty());
}

TEST_F(BackEnds, TheShortShadersOutlineTheHighlightAndTheBrush) {
    TestWorld test(recipe_from(plain_world("-y")));
    Studio studio(*gpu, test.world, {.samples = 1, .is_standalone = true});
    Frame frame = Studio::frame_from({0.5, 3, 0.5}, {0, -90});
    const Image plain = studio.snap(frame).views[0];
    frame.highlight = VoxelPos{0, -1, 0};
    const Image outlined = studio.snap(frame).views[0];
    EXPECT_THAT(differing_pixels(plain, outlined),
                testing::AllOf(testing::Gt(100), testing::Lt(600)));
    frame.brush = Sphere{{0.5, 0, 0.5}, 1.5};
    EXPECT_GT(differing_pixels(outlined, studio.snap(frame).views[0]), 300);
}

TEST_F(BackEnds, ARendererThatIsTakenOverDrawsAsANewOneDoes) {
    Staged before("ice-cave", 32), after("hills", 64);
    const MaterialTable &old = before.test.world.materials(), &now = after.test.world.materials();
    const Frame frame = after.game.frame(70, 1);
    const auto taken_over = [&](Renderer&& used) {
        used.apply(before.game.scene().everything_shown());
        (void)used.snapshot(before.game.frame(70, 1), extent);
        used.restart(now);
        return after.seen_by(std::move(used), frame);
    };
    const Image vulkan = taken_over(VulkanRenderer(*gpu, old, {})),
                gl = taken_over(GlRenderer(old));
    EXPECT_EQ(mean_difference(vulkan, after.seen_by(VulkanRenderer(*gpu, now, {}), frame)), 0);
    EXPECT_EQ(mean_difference(gl, after.seen_by(GlRenderer(now), frame)), 0);
}

TEST(MaterialAtlas, MipsFromTheCacheAreThoseThatItWouldMake) {
    const Recipe recipe = load_recipe("ice-cave");
    MipCache cache;
    (void)MaterialAtlas(load_recipe("karst").materials, false, &cache);
    for (int round = 0; round < 2; ++round) {
        const MaterialAtlas cached(recipe.materials, false, &cache), plain(recipe.materials);
        ASSERT_EQ(cached.rock.size(), plain.rock.size());
        for (std::size_t level = 0; level < plain.rock.size(); ++level)
            EXPECT_TRUE(std::ranges::equal(cached.rock[level], plain.rock[level], {},
                                           &Image::pixels, &Image::pixels));
    }
}

TEST_F(BackEnds, AGlPhotoThatIsFetchedFrameByFrameIsTheSnapshot) {
    Staged staged("flat", 32);
    GlRenderer renderer(staged.test.world.materials(), {.samples = 1, .is_standalone = true});
    renderer.apply(staged.game.scene().everything_shown());
    const Frame frame = staged.game.frame(70, 1);
    constexpr Extent large{800, 700};
    FrameStats stats;
    const std::unique_ptr<Photo> photo = renderer.photograph(frame, large, stats);
    const Image wanted = renderer.snapshot(frame, large).views[0];
    int frames = 0;
    ASSERT_TRUE(eventually([&] { return ++frames, photo->fetch(false); }));
    EXPECT_GE(frames, 3);
    EXPECT_TRUE(photo->take_picture(0).pixels == wanted.pixels);
    EXPECT_EQ(std::pair(hue(wanted.at(9, 9)), hue(wanted.at(9, 690))),
              std::pair('b', 'r'));  // The sky, and the stain.
}

}  // namespace
}  // namespace karst
