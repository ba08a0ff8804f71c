#include "support/studio.hpp"

#include "landform/drainage.hpp"
#include "terrain/surface_finder.hpp"
#include "view/uniforms.hpp"

namespace karst {
namespace {

using Outdoors = GpuTest;

constexpr Color loud{255, 0, 255};

/// A world loaded into a renderer with a horizon.
struct Vista {
    Vista(const Gpu& gpu, World& shown,
          const PassOptions& options = {.samples = 1, .shadow_side = 512})
        : world(shown),
          renderer(gpu, shown.materials(), options),
          scene(shown, {.view = 2500, .detail = 64}) {}

    void load(Vec3 eye) {
        scene.load({eye},
                   [&](std::vector<MeshChange> changes) { renderer.apply(std::move(changes)); });
    }
    [[nodiscard]] Frame frame(Vec3 eye, YawPitch look, double fov) const {
        Frame frame = frame_in(world, Camera::looking(eye, look, fov, 1));
        frame.reach = 1e5;
        frame.detail = scene.stats().detail;
        return frame;
    }
    /// Evenly lit, against a colour that nothing else has.
    Image loudly(Vec3 eye, YawPitch look, double fov) {
        Frame plain = frame(eye, look, fov);
        plain.atmosphere = {
            .sky = false, .ambient = {255, 255, 255}, .fog = loud, .fog_distance = 1e6};
        return renderer.snapshot(plain, {384, 384}).views[0];
    }

    World& world;
    VulkanRenderer renderer;
    Scene scene;
};

/// The background, or the unlit inside of the ground.
std::ptrdiff_t count_leaks(const Image& image) {
    return std::ranges::count_if(image.pixels, [](Color c) {
        return (c.r > 200 && c.g < 30 && c.b > 200) || c.r + c.g + c.b < 12;
    });
}

std::ptrdiff_t count_hue(const Image& image, char wanted) {
    return std::ranges::count_if(image.pixels, [&](Color c) { return hue(c) == wanted; });
}

TEST_F(Outdoors, NothingLeaksBetweenLevelsOfBlocksOrOfSmoothRock) {
    for (const auto ground : {stone_where, rock_where}) {
        TestWorld test(
            recipe_from(ground("70 * perlin(x / 260, z / 260, octaves = 6) + 8 * perlin(x / 24, y "
                               "/ 16, z / 24) - y")));
        Vista vista(*gpu, test.world);
        for (const Vec3 eye : {Vec3(5, 50, 9), Vec3(-170, 75, 60), Vec3(-170, 260, 300)}) {
            vista.load(eye);
            for (const double yaw : {10, 130, 250})
                EXPECT_EQ(count_leaks(vista.loudly(eye, {yaw, -47}, 76)), 0)
                    << eye.y << ", " << yaw;
        }
        // It would be seen if there were a hole.
        vista.renderer.apply({{LodNode::holding(chunk_of({-170, -20, 300}), 3).first, {}, 3},
                              {LodNode::holding(chunk_of({-170, -20, 300}), 2).first, {}, 2}});
        EXPECT_GT(count_leaks(vista.loudly({-170, 260, 300}, {0, -90}, 100)), 100);
    }
}

TEST_F(Outdoors, NothingLeaksWhereCubesBurySmoothRockInACave) {
    TestWorld test(recipe_from(R"toml(
terrain = { material = "stone", density = 1, carve = "14 + 6 * perlin(x / 7, y / 7, z / 7) - length(x, y, z)" }
regions = [{ material = "rock", where = "perlin(x / 5, y / 5, z / 5, seed = 1)" }]
materials = { stone = {}, rock.shape = "smooth", glass.absorb = [0, 0, 0, 0] }
)toml"));
    Random random(4);
    for (int i = 0; i < 40; ++i) {
        const Vec3 position = YawPitch{random.real(0, 360), random.real(-90, 90)}.forward() * 14.0;
        test.world.apply(
            {Sphere{position, random.real(0.7, 3)}, static_cast<Material>(random.integer(0, 3))});
    }
    Vista vista(*gpu, test.world);
    vista.scene.set_view(64);
    vista.load({});
    for (const YawPitch look : {YawPitch{0, 0}, {90, 0}, {180, 0}, {270, 0}, {0, 90}, {0, -90}})
        EXPECT_LE(count_leaks(vista.loudly({}, look, 90)), 2);
}

TEST_F(Outdoors, ParcelsChangeLevelUnseenAndAlikeInBothEyes) {
    TestWorld test("300 * perlin(x / 700, z / 700, octaves = 7) - 150 - y");
    const Vec3 eye(0, 200, 0);
    Vista vista(*gpu, test.world);
    const auto after_loading_at = [&](Vec3 position) {
        vista.load(position);
        return std::pair(vista.loudly(eye, {90, -25}, 70), vista.scene.stats().triangles);
    };
    // The same view just before some LOD nodes split, and just after.
    const auto [coarser, fewer] = after_loading_at(eye - Vec3(12, 0, 0));
    const auto [finer, more] = after_loading_at(eye + Vec3(12, 0, 0));
    EXPECT_NE(fewer, more);
    int changed = 0;
    for (std::size_t i = 0; i < finer.pixels.size(); ++i)
        changed += std::abs(finer.pixels[i].g - coarser.pixels[i].g) > 24 ? 1 : 0;
    EXPECT_LT(changed, std::ssize(finer.pixels) / 500);

    // Both eyes morph it by the distance from one place.
    Frame both = vista.frame(eye, {}, 70);
    both.cameras.push_back(Camera::looking(eye + Vec3(0.064, 0, 0), {}, 70, 1));
    const Uniforms uniforms(both, {}, {.height = 100});
    EXPECT_NEAR(uniforms.viewer.x, 0.032, 1e-6);
}

TEST_F(Outdoors, ChunksTakeOverFromLodNodesUnseen) {
    TestWorld test("40 * perlin(x / 60, z / 60, octaves = 4) - y");
    Vista vista(*gpu, test.world);

    const auto jump = [](const Image& a, const Image& b) {
        int changed = 0;
        for (std::size_t i = 0; i < a.pixels.size(); ++i)
            changed += std::abs(a.pixels[i].g - b.pixels[i].g) > 12;
        return changed;
    };
    const Vec3 eye(0, 40, 0);
    const auto after_loading_at = [&](Vec3 position) {
        vista.load(position);
        return std::pair(vista.loudly(eye, {90, -25}, 70), vista.scene.stats().triangles);
    };
    const auto [coarser, fewer] = after_loading_at(eye - Vec3(1, 0, 0));
    const auto [finer, more] = after_loading_at(eye + Vec3(12, 0, 0));
    EXPECT_NE(more, fewer);
    EXPECT_LT(jump(coarser, finer), 20);

    // With the camera still, the reach of full detail sweeps over the ground, a metre at a time.
    Frame frame = vista.frame(eye, {90, -25}, 70);
    frame.atmosphere.clouds = frame.atmosphere.mist = 0;
    const auto with_detail = [&](double metres) {
        frame.detail = metres;
        return vista.renderer.snapshot(frame, {384, 384}).views[0];
    };
    const double full = frame.detail;
    const Image first = with_detail(full);
    Image last = first;
    int worst = 0;
    for (int step = 1; step <= 12; ++step) {
        const Image next = with_detail(full - step);
        worst = std::max(worst, jump(std::exchange(last, next), next));
    }
    EXPECT_GT(jump(first, last), 500);
    EXPECT_LT(worst, jump(first, last) / 3);
}

TEST_F(Outdoors, LandBeyondTheViewCutsNoHolesInTheClouds) {
    const auto sky_over = [&](const std::string& density) {
        TestWorld test(density);
        Vista vista(*gpu, test.world);
        vista.scene.set_view(512);
        vista.load({0, 9, 0});
        Frame frame = vista.frame({0, 9, 0}, {90, 25}, 30);
        frame.reach = 400;
        frame.atmosphere.clouds = 0.6;
        return vista.renderer.snapshot(frame, extent).views[0];
    };
    // The mountain's face lies where the fog is complete, and still within what is drawn.
    EXPECT_LT(
        differing_pixels(sky_over("-y"), sky_over("max(-y, min(330 - y, length(x, z) - 410))")),
        40);
}

TEST_F(Outdoors, DaylightDrownsATorchAndTheNightDoesNot) {
    TestWorld test(recipe_from(stone_where("max(-y, min(-z - 3, 9 - y))") +
                               "[materials.torch]\nshape = 'plant'\nemit = [27, 23, 17]\n"));
    Studio studio(*gpu, test.world);
    const auto wall_at = [&](double hour) {
        Frame frame = Studio::frame_from({0.5, 3.5, 0}, {});
        frame.hour = hour;
        return studio.snap(frame).views[0].at(96, 96);
    };
    const Color noon = wall_at(12), night = wall_at(0);
    for (const int x : {-1, 2}) test.fill({x, 3, -3}, {x, 3, -3}, "torch");
    EXPECT_NEAR(wall_at(12).r - wall_at(12).b, noon.r - noon.b, 6);
    EXPECT_GT(wall_at(0).r, night.r + 80);
}

TEST_F(Outdoors, WaterMovesAsSmoothlyAfterAYearAndAcrossTheWrapOfItsClock) {
    TestWorld test(recipe_from(R"toml(
terrain = { material = "sand", density = "-9 - y", flood = { y = -1, material = "water" } }
materials = { sand = {}, water = { shape = "liquid", color = "#2080e0" } }
atmosphere.clouds = 0
)toml"));
    Studio studio(*gpu, test.world);
    const auto at = [&](double seconds) {
        Frame frame = Studio::frame_from({0, 3, 0}, {90, -15});
        frame.seconds = seconds;
        frame.atmosphere.clouds = 0;
        return studio.snap(frame).views[0];
    };
    const int after_a_jump = differing_pixels(at(5), at(300));
    for (const double start : {5.0, 1023.9, 1024 * 30000 - 0.1, 1024 * 30000 + 5.0})
        EXPECT_THAT(differing_pixels(at(start), at(start + 0.2)),
                    testing::AllOf(testing::Gt(40), testing::Lt(after_a_jump / 5)))
            << start;
}

TEST_F(Outdoors, AnisotropicFilteringDrawsTheSameGround) {
    TestWorld test(load_recipe("flat"));
    const auto mean_of = [&](const Gpu& own) {
        const Image image = Studio(own, test.world).view({0, 2, 0}, {20, -10});
        Vec3 sum{};
        for (const Color c : image.pixels) sum += Vec3(c.r, c.g, c.b);
        return std::pair(sum / static_cast<double>(image.pixels.size()), image);
    };
    const auto [plain_mean, plain] = mean_of(*gpu);
    const auto [mean, filtered] = mean_of(Gpu({.validate = !on_windows, .anisotropic = true}));
    EXPECT_LT(glm::distance(mean, plain_mean), 3);
    if (differing_pixels(plain, filtered) == 0)
        GTEST_SKIP() << "this device filters alike both ways";
}

TEST_F(Outdoors, OverhangsAndWhatPlayersBuildOrDigShowFromAfar) {
    TestWorld test(recipe_from(R"toml(
terrain = { material = "turf", density = "max(-y, 60 - length(x + 900, 3 * (y - 150), z))" }
layers = [{ material = "turf", depth = 2 }, { material = "clay", depth = 60 }]
materials = { turf.color = "#00c000", clay.color = "#0000c0", brick.color = "#c00000" }
)toml"));
    const Vec3 eye(0, 150, 0);
    Vista vista(*gpu, test.world);
    vista.load(eye);
    const Image island = vista.loudly(eye, {270, 0}, 10);
    EXPECT_NE(island.at(192, 192), island.at(192, 10));
    EXPECT_EQ(count_leaks(vista.loudly(eye, {270, -1.8}, 0.5)), 384 * 384);

    const auto east = [&] { return vista.loudly(eye, {90, -9}, 20); };
    EXPECT_EQ(count_hue(east(), 'r') + count_hue(east(), 'b'), 0);
    test.fill({1200, 0, 0}, {1200, 90, 0}, "brick");
    test.world.apply({Sphere{{600, 0, 0}, 40}, Material::air});
    vista.load(eye);
    EXPECT_GT(count_hue(east(), 'r'), 80);
    EXPECT_GT(count_hue(east(), 'b'), 400);
}

TEST_F(Outdoors, ShadowsFallAwayFromTheSunAndHoldStillAndTheHourRemakesNothing) {
    TestWorld test(recipe_from(plain_world("max(-y, min(2 - abs(x), 2 - abs(z), 20 - y))")));
    Studio studio(*gpu, test.world);
    const auto from_above = [&](double hour, double x) {
        Frame frame = Studio::frame_from({x, 30, 0}, {0, -90});
        frame.hour = hour;
        return studio.snap(frame).views[0];
    };
    const Image morning = from_above(7, 0);
    EXPECT_LT(morning.at(50, 92).r + 15, morning.at(142, 92).r);
    const Image evening = from_above(17, 0);
    EXPECT_GT(evening.at(50, 92).r, evening.at(142, 92).r + 15);
    EXPECT_EQ(studio.scene.stats().remeshed + studio.scene.stats().recolored +
                  test.world.chunks().revision(),
              0U);

    // The maps follow the viewer by whole texels.
    Cascades cascades(2048);
    const Vec3 sun = daylight_at(8).towards_light;
    EXPECT_EQ(cascades.advance({}, sun, 3, false).size(), 3U);
    const SunView before = cascades.view(0);
    EXPECT_THAT(cascades.advance({1, 0, 0}, sun, 3, false), testing::IsEmpty());
    EXPECT_THAT(cascades.advance({7.3, 1.1, 2.9}, sun, 3, false), testing::ElementsAre(0));
    const Vec3 texels =
        (cascades.view(0).centre - before.centre) * before.axes / (2 * before.radius / 2048);
    EXPECT_LT(glm::distance(texels, glm::round(texels)), 1e-3);
    EXPECT_GT(glm::length(texels), 100);
}

TEST_F(Outdoors, TheNightHasAMoonAndStarsAndWaterDeepensInColour) {
    TestWorld test(recipe_from(R"toml(
terrain = { material = "sand", density = "-2 - max(x, 0) - y", flood = { y = -1, material = "water" } }
materials = { sand = { color = "#ff2020", pattern = "plain" }, water = { shape = "liquid", color = "#2080e0" } }
atmosphere.clouds = 0
)toml"));
    Studio studio(*gpu, test.world);
    Frame night = Studio::frame_from({0, 9, 0}, {180, glm::degrees(std::asin(0.8))});
    night.hour = night.atmosphere.clouds = 0;
    const Image sky = studio.snap(night).views[0];
    EXPECT_GT(sky.at(96, 96).g, 120);
    const auto bright = std::ranges::count_if(sky.pixels, [](Color c) { return c.g > 70; });
    EXPECT_TRUE(bright > 50 && bright < 3000) << bright;

    const Image sea = studio.view({0, 30, 0}, {0, -90});
    EXPECT_GT(sea.at(60, 96).r, sea.at(160, 96).r + 40);
    EXPECT_EQ(hue(sea.at(160, 96)), 'b');
    Frame later = Studio::frame_from({30, 3, 0}, {90, -15});
    const Image first = studio.snap(later).views[0];
    later.seconds = 1;
    EXPECT_GT(differing_pixels(first, studio.snap(later).views[0]), 500);
}

TEST_F(Outdoors, ARiversRipplesDriftDownstream) {
    TestWorld test(load_recipe(KARST_SOURCE "/examples/valleys.toml"));
    const Recipe& recipe = test.world.recipe();
    const Reach rapids =
        std::ranges::max(recipe.drainage->massif({0, 0})->reaches, {},
                         [](const Reach& one) { return one.half_width > 4 ? one.slope : 0; });
    const glm::dvec2 place = (rapids.from + rapids.to) / 2.0;
    const ColumnSurface river = SurfaceFinder(recipe).find({&place, 1})[0];
    constexpr double height = 4, seconds = 0.125;
    const glm::ivec2 drift(
        glm::round(river.current.value() * (seconds * extent.width / 2 / height)));
    ASSERT_GT(std::abs(drift.x) + std::abs(drift.y), 2);
    for (const bool is_standalone : {false, true}) {
        Studio studio(*gpu, test.world, {.is_standalone = is_standalone});
        Frame frame =
            Studio::frame_from({place.x, river.water.value() + height, place.y}, {0, -90});
        frame.seconds = 0.4375;
        Image before = studio.snap(frame).views[0];
        frame.seconds += seconds;
        Image after = studio.snap(frame).views[0];
        const auto mismatch = [&](glm::ivec2 shift) {
            int sum = 0;
            for (int y = 48; y < 144; ++y) {
                for (int x = 48; x < 144; ++x)
                    sum += std::abs(before.at(x, y).r - after.at(x + shift.x, y + shift.y).r);
            }
            return sum;
        };
        EXPECT_LT(mismatch(drift), 0.8 * mismatch(-drift)) << is_standalone;
    }
}

}  // namespace
}  // namespace karst
