#include <fmt/core.h>

#include "app/shot.hpp"
#include "benchmarks.hpp"
#include "core/stopwatch.hpp"
#include "game/player.hpp"
#include "measure.hpp"
#include "render/vulkan/vulkan_renderer.hpp"
#include "view/world_frame.hpp"

namespace karst {
namespace {

/// A hall whose floor has a thousand studs in view, of which the first `lit` are lamps.
struct Hall {
    Hall(const Gpu& gpu, int lit)
        : world(read_recipe("hall", R"toml(
                    atmosphere = { sky = false, lamp = false }
                    terrain = { density = "abs(y - 10) - 10", material = "stone" }
                    materials = { stone = {}, stud = {}, lamp = { emit = [26, 22, 16] } })toml",
                            {}),
                jobs),
          renderer(gpu, world.materials()) {
        for (int i = 0; i < 1000; ++i) {
            const VoxelPos p{i % 25 * 2 - 24, 0, -22 - i / 25 * 2};
            world.apply({VoxelBox{p, p}, world.materials().require(i < lit ? "lamp" : "stud", {})});
        }
        scene.load({eye},
                   [&](std::vector<MeshChange> changes) { renderer.apply(std::move(changes)); });
    }

    double frame_seconds() {
        const Frame frame = frame_in(world, Camera::looking(eye, {0, -22}, 70, 16.0 / 9));
        const Stopwatch drawing;
        (void)renderer.snapshot(frame, {640, 360});
        return drawing.seconds();
    }

    static constexpr Vec3 eye{0, 15, 0};
    ThreadPool jobs{2};
    World world;
    VulkanRenderer renderer;
    Scene scene{world, {.view = 128}};
};

}  // namespace

void bench_lamps(const Gpu& gpu) {
    Hall one(gpu, 1), thousand(gpu, 1000);
    std::vector<double> few, many, ratios;
    for (int round = 0; round < 31; ++round) {
        few.push_back(one.frame_seconds() * 1000);
        many.push_back(thousand.frame_seconds() * 1000);
        ratios.push_back(many.back() / few.back());
    }
    print({{"name", "lamps"},
           {"device", gpu.properties().deviceName},
           {"one_ms", tidy(percentile(few, 0.5))},
           {"thousand_ms", tidy(percentile(many, 0.5))},
           {"ratio", tidy(percentile(ratios, 0.5))}});
}

void bench_shimmer(const Gpu& gpu) {
    constexpr Extent size{640, 360};
    constexpr double fov = 70, degrees_a_frame = fov / size.height / 8;
    ThreadPool jobs(2);
    World world(load_recipe("overworld"), jobs);
    for (const auto& [subject, from] : {std::pair{"leaves", Viewpoint{{377, 22, -1090}, {278, 8}}},
                                        {"grass", {{380, 19.5, -1090}, {300, -25}}},
                                        {"distance", {{380, 150, -1090}, {42, -8}}}}) {
        nlohmann::ordered_json row = {{"name", fmt::format("shimmer_{}", subject)}};
        for (const std::uint32_t samples : {1, 4}) {
            Photographer camera(world,
                                [&](const MaterialTable& materials, bool) {
                                    return std::make_unique<VulkanRenderer>(
                                        gpu, materials, PassOptions{.samples = samples});
                                },
                                {.eye = from.eye, .size = size, .fov = fov});
            std::vector<Image> frames;
            for (int i = 0; i < 4; ++i)
                frames.push_back(
                    camera.take({from.eye, {from.look.yaw + i * degrees_a_frame, from.look.pitch}})
                        .picture);
            // So slow a motion changes a pixel evenly, so what its second difference holds is
            // flicker.
            double flickers = 0, sum = 0, count = 0;
            for (std::size_t i = 2; i < frames.size(); ++i) {
                for (std::size_t p = 0; p < frames[i].pixels.size(); ++p, ++count) {
                    const int jerk =
                        std::abs(frames[i].pixels[p].g - 2 * frames[i - 1].pixels[p].g +
                                 frames[i - 2].pixels[p].g);
                    flickers += jerk > 24 ? 1 : 0;
                    sum += jerk;
                }
            }
            row[fmt::format("msaa_{}", samples)] = {
                {"flickering_percent", tidy(100 * flickers / count)},
                {"mean_of_255", tidy(sum / count)}};
        }
        print(row);
    }
}

void bench_culling(const char* preset, double view) {
    ThreadPool jobs(2);
    World world(load_recipe(preset), jobs);
    Scene scene(world, {.view = view, .frame_bytes = SIZE_MAX});
    MeshTable table;
    DrawList list;
    Random random(1);
    std::vector<double> shares, milliseconds;
    double drawn = 0, hidden = 0;
    while (shares.size() < 200) {
        // Anywhere in the open that no daylight reaches.
        const Vec3 eye{random.real(-48, 48), random.real(-60, 20), random.real(-48, 48)};
        if (!is_in_the_open(world, eye) || world.lighting().at(voxel_at(eye))[3] > 0) continue;
        scene.load({eye}, [&](std::vector<MeshChange> changes) {
            table.apply(std::move(changes));
            (void)table.begin_frame();
        });
        for (int turn = 0; turn < 10; ++turn) {
            const std::array cameras = {
                Camera::looking(eye, {random.real(0, 360), random.real(-20, 20)}, 70, 16.0 / 9)};
            const Stopwatch culling;
            table.cull(cameras, {view, true}, {}, list);
            milliseconds.push_back(culling.seconds() * 1000);
            drawn += static_cast<double>(list.triangles);
            hidden += static_cast<double>(list.hidden_triangles);
            shares.push_back(static_cast<double>(list.hidden_triangles) /
                             static_cast<double>(list.hidden_triangles + list.triangles));
        }
    }
    print({{"name", fmt::format("culling_{}", preset)},
           {"hidden", tidy(hidden / (hidden + drawn))},
           {"median_view", tidy(percentile(shares, 0.5))},
           {"worst_view", tidy(percentile(shares, 0))},
           {"median_ms", tidy(percentile(milliseconds, 0.5))}});
}

}  // namespace karst
