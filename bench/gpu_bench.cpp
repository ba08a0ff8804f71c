#include <fmt/core.h>

#include <map>
#include <thread>

#include "app/shot.hpp"
#include "benchmarks.hpp"
#include "measure.hpp"
#include "render/vulkan/vulkan_renderer.hpp"

namespace karst {
namespace {

struct Sight {
    const char *name, *preset;
    std::optional<Viewpoint> from;  ///< The spawn, if unset.
    double hour = default_hour;
};

constexpr auto sights = std::to_array<Sight>({
    {"peaks", "alpine", Viewpoint{{-801, 330, -488}, {120, -8}}, 12},
    {"lake", "alpine", Viewpoint{{-300, 119.5, 215}, {150, 6}}, 16},
    {"towers", "karst", Viewpoint{{-572, 50, -225}, {262, 4}}, 17.5},
    {"forest", "overworld", Viewpoint{{380, 20, -1090}, {270, 8}}, 17},
    {"ice", "ice-cave", {}},
    {"sea", "sea-cave", {}},
    {"dungeon", "dungeon", {}},
});

/// The eyes of a wide headset, 64 mm apart.
std::vector<Camera> eyes_of(const Camera& head) {
    const Vec3 aside = head.axes[0] * 0.032;
    return {{head.eye - aside, head.axes, -1.38, 0.84, -1.43, 0.97},
            {head.eye + aside, head.axes, -0.84, 1.38, -1.43, 0.97}};
}

/// Frames follow each other as in the game, with the sun moving, so shadow maps are redrawn as
/// often as there.
void time_frames(const Gpu& gpu, World& world, const Sight& sight, const Quality& quality,
                 std::uint32_t views) {
    constexpr double frame_seconds = 1.0 / 90, hours_a_second = 24.0 / (30 * 60);
    const Extent size = views == 1 ? Extent{2560, 1440} : Extent{2064, 2208};
    const PassOptions options{.views = views, .is_standalone = quality.has_short_shaders};
    VulkanRenderer* renderer = nullptr;
    Photographer photographer(world,
                              [&](const MaterialTable& materials, bool) {
                                  auto made =
                                      std::make_unique<VulkanRenderer>(gpu, materials, options);
                                  renderer = made.get();
                                  return made;
                              },
                              {.size = size, .hour = sight.hour, .quality = quality});
    Frame frame = photographer.compose(sight.from.value_or(photographer.first_viewpoint()));
    if (views == 2) {
        frame.head = frame.cameras[0];
        frame.cameras = eyes_of(frame.cameras[0]);
    }
    const Readback screen(gpu, options, {size.width, size.height});
    // The first frames upload the meshes, and let the GPU's clocks rise.
    const int unmeasured = gpu.is_software() ? 3 : 12, measured = gpu.is_software() ? 2 : 24;
    FrameStats stats;
    double seconds = 0;
    std::map<std::string, double> passes;
    for (int i = -unmeasured; i < measured; ++i) {
        frame.seconds += frame_seconds;
        frame.hour += frame_seconds * hours_a_second;
        stats = renderer->draw(frame, screen.target());
        gpu.wait_idle();
        if (i < 0) continue;
        seconds += stats.gpu_seconds;
        for (const PassTime& pass : stats.passes) passes[pass.name] += pass.seconds;
    }
    for (auto& [name, sum] : passes) sum = tidy(sum * 1000 / measured);
    print({{"name",
            fmt::format("gpu_{}_{}_{}", quality.name, views == 1 ? "1440p" : "stereo", sight.name)},
           {"device", gpu.properties().deviceName},
           {"gpu_ms", tidy(seconds * 1000 / measured)},
           {"triangles_a_view", stats.triangles},
           {"draws", stats.draws},
           {"passes_ms", passes}});
}

}  // namespace

void bench_gpu(const Gpu& gpu) {
    ThreadPool jobs(static_cast<int>(std::thread::hardware_concurrency()));
    for (const Sight& sight : sights) {
        World world(load_recipe(sight.preset), jobs);
        time_frames(gpu, world, sight, qualities[0], 1);
        time_frames(gpu, world, sight, qualities[0], 2);
        time_frames(gpu, world, sight, qualities[1], 2);
    }
}

}  // namespace karst
