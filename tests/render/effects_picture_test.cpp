// What each effect of the desktop quality does to a picture.
#include "support/lamp_shop.hpp"
#include "support/studio.hpp"

#include "formats/png.hpp"

namespace karst {
namespace {

using EffectPicture = GpuTest;

/// The mean of a square of 9 pixels a side.
glm::dvec3 mean_round(const Image& image, int x, int y) {
    glm::dvec3 sum(0);
    for (int i = 0; i < 81; ++i) {
        const Color c = image.at(x + i % 9 - 4, y + i / 9 - 4);
        sum += glm::dvec3(c.r, c.g, c.b) / 81.0;
    }
    return sum;
}

Frame without(Frame frame, OptionalPass pass) {
    frame.passes.reset(static_cast<std::size_t>(pass));
    return frame;
}

/// White ground up to y = 0, under a clear sky, with every kind of material.
struct Stage {
    explicit Stage(const Gpu& gpu, const std::string& more = "",
                   const PassOptions& options = {.shadow_side = 1024})
        : test(recipe_from("[terrain]\nmaterial = 'white'\ndensity = '-y'\n" + lamp_shop + more)),
          studio(gpu, test.world, options) {}

    static Frame from(Vec3 eye, YawPitch look, double hour = 12) {
        Frame frame = Studio::frame_from(eye, look);
        frame.hour = hour;
        frame.atmosphere.clouds = 0;
        return frame;
    }
    Image operator()(const Frame& frame) { return studio.snap(frame).views[0]; }

    TestWorld test;
    Studio studio;
};

TEST_F(EffectPicture, ALampGlowsPastItsEdgesAndKeepsItsHue) {
    Stage stage(*gpu,
                "[materials.ember]\ncolor = '#ff6010'\npattern = 'plain'\nemit = [31, 9, 0]\n");
    stage.test.fill({-1, 39, -9}, {0, 40, -9}, "ember");
    const Frame night = Stage::from({0, 40, 0}, {}, 0);
    const Image glowing = stage(night), plain = stage(without(night, OptionalPass::bloom));
    EXPECT_GT(mean_round(glowing, 96, 74).r, mean_round(plain, 96, 74).r + 30);
    EXPECT_LT(mean_round(glowing, 8, 8).r, mean_round(glowing, 96, 74).r / 3);
    const glm::dvec3 face = mean_round(glowing, 96, 96);
    EXPECT_TRUE(face.r > 245 && face.r > face.g + 40 && face.g > face.b)
        << face.r << ' ' << face.g << ' ' << face.b;
}

TEST_F(EffectPicture, ALakeMirrorsItsBankBendsItsBedAndFoamsAtItsEdge) {
    Stage stage(*gpu, "[materials.lake]\nshape = 'liquid'\ncolor = '#2060a0'\n");
    stage.test.fill({-30, -14, -20}, {30, -1, 9}, "lake");
    stage.test.fill({-30, 0, -21}, {-1, 9, -21}, "crimson");
    const Frame low = Stage::from({0, 1.5, 0}, {});
    const Image mirrored = stage(low), plain = stage(without(low, OptionalPass::reflections));
    const auto redness = [](glm::dvec3 c) { return c.r - c.b; };
    EXPECT_GT(redness(mean_round(mirrored, 60, 116)), redness(mean_round(plain, 60, 116)) + 50);
    EXPECT_NEAR(redness(mean_round(mirrored, 140, 116)), redness(mean_round(plain, 140, 116)), 15);

    stage.test.fill({-9, -14, -9}, {9, -3, 9}, "white");
    for (int x = -8; x < 8; x += 2) stage.test.fill({x, -3, -9}, {x, -3, 9}, "crimson");
    stage.test.fill({-9, -2, -9}, {9, 2, -3}, "crimson");
    const Frame down = Stage::from({0, 2.5, 0}, {0, -90});
    const Image bent = stage(down), straight = stage(without(down, OptionalPass::reflections));
    int moved = 0, foamy = 0;
    for (int y = 0; y < 192; ++y) {
        for (int x = 0; x < 192; ++x)
            moved += y > 60 && std::abs(bent.at(x, y).g - straight.at(x, y).g) > 30;
    }
    EXPECT_GT(moved, 200);
    // Bending only moves the bed's colours, and leaves no ghost that is brighter or darker.
    const auto greens_of = [](const Image& image) {
        return std::ranges::minmax(std::span(image.pixels).subspan(192 * 80), {}, &Color::g);
    };
    EXPECT_NEAR(greens_of(bent).min.g, greens_of(straight).min.g, 6);
    EXPECT_NEAR(greens_of(bent).max.g, greens_of(straight).max.g, 6);
    const Frame at_bank = Stage::from({0, 1, 0}, {0, -25});
    const Image lapping = stage(at_bank),
                still = stage(without(at_bank, OptionalPass::reflections));
    for (int y = 100; y < 130; ++y) {
        for (int x = 0; x < 192; ++x) foamy += lapping.at(x, y).g > still.at(x, y).g + 40;
    }
    EXPECT_GT(foamy, 100);
}

TEST_F(EffectPicture, AFloorOfIceMirrorsWhatStandsOnItAndDullRockDoesNot) {
    const auto gained = [&](double gloss) {
        TestWorld test(
            recipe_from(fmt::format("[terrain]\nmaterial = 'ice'\ndensity = "
                                    "'-y'\n[materials.ice]\nshape = 'smooth'\ngloss = {}\n{}",
                                    gloss, lamp_shop)));
        test.fill({-9, 0, -9}, {9, 5, -9}, "crimson");
        Studio studio(*gpu, test.world, {.samples = 1, .shadow_side = 256});
        Frame frame = frame_in(test.world, Camera::looking({0, 1.5, 0}, {}, 90, 1));
        return mean_round(studio.snap(without(frame, OptionalPass::reflections)).views[0], 96, 130)
                   .g -
               mean_round(studio.snap(frame).views[0], 96, 130).g;
    };
    EXPECT_GT(gained(0.9), 15);
    EXPECT_EQ(gained(0.5), 0);
}

/// A dark room with a hole in its roof, through which the noon sun falls on a crimson floor.
void build_room(TestWorld& test) {
    test.fill({-6, 0, -9}, {6, 6, 6}, "white");
    test.fill({-5, 0, -8}, {5, 5, 5}, "air");
    test.fill({-1, 6, 0}, {0, 6, 2}, "air");
    test.fill({-5, -1, -8}, {5, -1, 5}, "crimson");
}

TEST_F(EffectPicture, TheSunFallsInAShaftThroughAHoleInARoof) {
    Stage stage(*gpu);
    build_room(stage.test);
    Frame frame = Stage::from({4, 3, -1}, {270, 0});
    frame.eye.daylight = 0.2;
    const Image shafted = stage(frame), plain = stage(without(frame, OptionalPass::light_shafts));
    EXPECT_GT(mean_round(shafted, 96, 96).g, mean_round(plain, 96, 96).g + 10);
    EXPECT_NEAR(mean_round(shafted, 186, 20).g, mean_round(plain, 186, 20).g, 3);
}

TEST_F(EffectPicture, SunThroughAHoleLightsTheCeilingInTheColourOfTheFloor) {
    Stage stage(*gpu);
    build_room(stage.test);
    const auto ceiling_at = [&](double hour) {
        Frame frame = Stage::from({3, 2, -5}, {0, 89}, hour);
        frame.eye.daylight = 0.2;
        const glm::dvec3 before = mean_round(stage(frame), 96, 96);
        std::vector<Glow> glows;
        Ambience(stage.test.world).add_settled_to(frame, glows);
        light_with(glows, stage.test.world, frame);
        return mean_round(stage(frame), 96, 96) - before;
    };
    const glm::dvec3 gained = ceiling_at(12);
    EXPECT_GT(gained.r, 15);
    EXPECT_LT(gained.g, gained.r / 3);
    stage.test.fill({-3, 20, -9}, {3, 20, 30}, "white");
    EXPECT_EQ(ceiling_at(12).r, 0);
}

TEST_F(EffectPicture, AFloorDarkensWhereASlabMeetsItAndNowhereElse) {
    Stage stage(*gpu, "[materials.step]\nshape = 'slab'\ncolor = '#c0c0c0'\n");
    stage.test.fill({0, 0, -9}, {0, 0, 9}, "step");
    const Frame frame = Stage::from({-0.5, 2, 0}, {0, -90}, 6.2);
    const Image with = stage(frame), plain = stage(without(frame, OptionalPass::contact_shadows));
    EXPECT_LT(mean_round(with, 114, 96).g, mean_round(plain, 114, 96).g - 8);
    EXPECT_NEAR(mean_round(with, 30, 96).g, mean_round(plain, 30, 96).g, 1);
}

TEST_F(EffectPicture, SprayHangsRoundAFallAndNotOverALake) {
    Stage stage(*gpu, "[materials.lake]\nshape = 'liquid'\ncolor = '#2060a0'\n");
    stage.test.fill({-20, 0, -12}, {20, 20, -12}, "crimson");
    stage.test.fill({-20, -3, -11}, {20, -1, -2}, "lake");
    const auto misted = [&] {
        Frame frame = Stage::from({0, 3, 0}, {});
        const Image clear = stage(frame);
        std::vector<Glow> glows;
        Ambience(stage.test.world).add_settled_to(frame, glows);
        return differing_pixels(clear, stage(frame));
    };
    EXPECT_EQ(misted(), 0);
    stage.test.fill({1, 0, -9}, {2, 7, -9}, "lake");
    EXPECT_GT(misted(), 1000);
}

TEST_F(EffectPicture, TheHeadLampCastsShadows) {
    Stage stage(*gpu);
    stage.test.fill({-9, 0, -9}, {9, 9, -9}, "white");
    stage.test.fill({0, 0, -2}, {0, 9, -2}, "crimson");
    Frame frame = Stage::from({0.2, 4, 0}, {});
    frame.atmosphere = {.sky = false, .ambient = {}, .lamp = true};
    const Image shadowed = stage(frame), plain = stage(without(frame, OptionalPass::lamp_shadows));
    // It is worn on the right.
    EXPECT_LT(mean_round(shadowed, 68, 96).g, mean_round(plain, 68, 96).g / 2);
    EXPECT_NEAR(mean_round(shadowed, 30, 96).g, mean_round(plain, 30, 96).g, 2);
}

TEST_F(EffectPicture, CloudsHaveDepthAndTheirShadowsCrossTheLand) {
    Stage stage(*gpu);
    Frame up = Stage::from({0, 2, 0}, {0, 35});
    up.atmosphere.clouds = 0.5;
    EXPECT_GT(differing_pixels(stage(up), stage(without(up, OptionalPass::deep_clouds))), 2000);
    Frame down = Stage::from({0, 9, 0}, {0, -89});
    const double clear = mean_round(stage(down), 96, 96).r;
    down.atmosphere.clouds = 0.55;
    std::vector<double> tones;
    for (down.seconds = 0; down.seconds < 1500; down.seconds += 120)
        tones.push_back(mean_round(stage(down), 96, 96).r);
    EXPECT_NEAR(std::ranges::max(tones), clear, 2);
    EXPECT_LT(std::ranges::min(tones), clear - 25);
}

TEST_F(EffectPicture, MistLiesInTheValleyAtDawnAndBurnsOff) {
    TestWorld test(recipe_from(plain_world("min(abs(x), 500) * 0.4 + 700 - y")));
    VulkanRenderer renderer(*gpu, test.world.materials(), {.samples = 1, .shadow_side = 256});
    Scene scene(test.world, {.view = 1500, .detail = 64});
    const Vec3 eye(0, 960, 0);
    scene.load({eye}, [&](std::vector<MeshChange> changes) { renderer.apply(std::move(changes)); });
    // The ground is pure red, so green is the air's.
    const auto haze = [&](double hour, int x) {
        Frame frame = Stage::from(eye, {0, -25}, hour);
        frame.reach = 1500;
        frame.detail = scene.stats().detail;
        std::array<double, 2> greens{};
        for (const int mist : {0, 1}) {
            frame.atmosphere.mist = mist;
            greens[mist] = mean_round(renderer.snapshot(frame, extent).views[0], x, 96).g;
        }
        return greens[1] - greens[0];
    };
    EXPECT_GT(haze(7, 96), 20);
    EXPECT_GT(haze(7, 96), 1.7 * haze(7, 8));
    EXPECT_GT(haze(7, 96), 3 * haze(12, 96));
}

TEST_F(EffectPicture, RainAndSnowFallOutOfDoorsAndNotUnderGlassOrAHighRoof) {
    Stage stage(*gpu);
    const auto streaks = [&](double snow_line, double hour = 12) {
        Frame frame = Stage::from({0, 2, 0}, {0, -30}, hour);
        frame.atmosphere.rain = {11, 13};
        frame.atmosphere.snow_line = snow_line;
        std::vector<Glow> glows;
        Ambience(stage.test.world).add_settled_to(frame, glows);
        const Image first = stage(frame);
        frame.seconds = 0.1;
        return differing_pixels(first, stage(frame));
    };
    stage.test.fill({-40, -1, -40}, {40, -1, 40}, "crimson");
    EXPECT_GT(streaks(1000), 500);
    EXPECT_GT(streaks(-1000), 100);
    EXPECT_EQ(streaks(1000, 14), 0);
    for (const auto& [y, roof] :
         {std::pair{5, "clear_glass"}, {70, "clear_glass"}, {170, "white"}}) {
        stage.test.fill({-20, y, -20}, {20, y, 20}, roof);
        EXPECT_EQ(streaks(1000) + streaks(-1000), 0) << roof;
        stage.test.world.undo();
    }
}

TEST_F(EffectPicture, WindMovesGrassAndLeavesAtBothQualitiesButNoTorch) {
    for (const bool is_standalone : {false, true}) {
        Stage stage(*gpu, "[materials.tuft]\nshape = 'plant'\ncolor = '#208020'\n",
                    {.samples = 1, .shadow_side = 256, .is_standalone = is_standalone});
        const auto moved = [&](const char* material, double wind) {
            stage.test.fill({-1, 0, -2}, {0, 0, -2}, material);
            Frame frame = Stage::from({0, 0.7, 0}, {});
            frame.atmosphere.wind = wind;
            const Image first = stage(frame);
            frame.seconds = 1.1;
            return differing_pixels(first, stage(frame));
        };
        EXPECT_GT(moved("tuft", 1), 300);
        EXPECT_GT(moved("leaves", 1), 300);
        EXPECT_EQ(moved("tuft", 0) + moved("torch", 1), 0);
    }
}

TEST_F(EffectPicture, MapsTiltPolishAndLightABlockAndSmoothRock) {
    const auto halves = [](Color left, Color right) {
        Image image(16, 16);
        for (int i = 0; i < 256; ++i) image.pixels[i] = i % 16 < 8 ? left : right;
        return encode_png(image);
    };
    for (const auto& [shape, metres] : {std::pair{"cube", 1.0}, {"smooth", 4.0}}) {
        // How much brighter the western half of the picture is than the eastern.
        const auto contrast = [&, metres = metres, shape = shape](const std::string& key,
                                                                  const std::string& png,
                                                                  double hour, YawPitch look) {
            TestWorld test(read_recipe_in_memory(
                "r", plain_world("-y") + fmt::format("shape = '{}'\n{} = 'm.png'\n", shape, key),
                {{"m.png", png}}, {}));
            Studio studio(*gpu, test.world, {.samples = 1, .shadow_side = 256});
            const Vec3 middle(metres / 2, 0, metres / 2);
            const Image image =
                studio.snap(Stage::from(middle - look.forward() * (2 * metres), look, hour))
                    .views[0];
            const glm::dvec3 difference = mean_round(image, 84, 96) - mean_round(image, 108, 96);
            return (difference.r + difference.g) * (look.yaw == 0 ? 1 : -1);
        };
        const std::string ridge = halves({50, 128, 230}, {205, 128, 230});
        EXPECT_GT(contrast("normal_map", ridge, 16, {0, -90}), 25) << shape;
        EXPECT_LT(contrast("normal_map", ridge, 8, {0, -90}), -25) << shape;
        EXPECT_GT(contrast("emission_map", halves({255, 255, 255}, {}), 0, {0, -90}), 100) << shape;
        EXPECT_GT(
            contrast("roughness_map", halves({110, 110, 110}, {255, 255, 255}), 12, {180, -53}), 25)
            << shape;
    }
}

TEST_F(EffectPicture, ASmallerAreaOfTheTargetHasThePictureOfThatSize) {
    Stage stage(*gpu, "", {.samples = 1, .shadow_side = 256});
    stage.test.fill({-1, 0, -4}, {0, 1, -4}, "lamp");
    const Frame frame = Stage::from({1, 2, 0}, {}, 0);
    const Image whole = stage(frame);
    const PassOptions options;
    Readback larger(*gpu, options, {384, 256});
    Target target = larger.target();
    target.area = {extent.width, extent.height};
    stage.studio.renderer.draw(frame, target);
    gpu->run_now([&](VkCommandBuffer commands) { larger.copy(commands); });
    larger.note_submitted();
    const Image part = larger.take_picture(0);
    for (const int x : {5, 70, 186}) {
        for (const int y : {5, 96, 186})
            EXPECT_NEAR(mean_round(part, x, y).r, mean_round(whole, x, y).r, 8) << x << ' ' << y;
    }
}

}  // namespace
}  // namespace karst
