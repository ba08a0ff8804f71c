// For tests that look at rendered pictures.
#pragma once
#include "app/shot.hpp"
#include "render/vulkan/vulkan_renderer.hpp"
#include "scene/scene.hpp"
#include "support/gpu_test.hpp"
#include "view/world_frame.hpp"

namespace karst {

inline constexpr Extent extent{192, 192};

/// A world loaded into a renderer.
struct Studio {
    Studio(const Gpu& gpu, World& world, const PassOptions& options = {})
        : renderer(gpu, world.materials(), options), scene(world, {.view = 96}) {}

    Renderer::Snapshot snap(const Frame& frame) {
        scene.load({frame.cameras[0].eye},
                   [&](std::vector<MeshChange> changes) { renderer.apply(std::move(changes)); });
        return renderer.snapshot(frame, extent);
    }
    Image view(Vec3 eye, YawPitch look) { return snap(frame_from(eye, look)).views[0]; }
    /// The fog is far away, so that it hides nothing.
    static Frame frame_from(Vec3 eye, YawPitch look) {
        return {.cameras = {Camera::looking(eye, look, 90, 1)}, .reach = 1000, .hour = 12};
    }

    VulkanRenderer renderer;
    Scene scene;
};

inline RendererMaker on_vulkan(const Gpu& gpu) {
    return [&gpu](const MaterialTable& materials, bool is_standalone) {
        return std::make_unique<VulkanRenderer>(gpu, materials,
                                                PassOptions{.is_standalone = is_standalone});
    };
}

/// The channel that stands out, or '-'.
inline char hue(Color c) {
    const auto leads = [](int a, int b, int other) { return a > 1.25 * std::max(b, other); };
    return leads(c.r, c.g, c.b)   ? 'r'
           : leads(c.g, c.r, c.b) ? 'g'
           : leads(c.b, c.r, c.g) ? 'b'
                                  : '-';
}

inline int differing_pixels(const Image& a, const Image& b) {
    int count = 0;
    for (std::size_t i = 0; i < a.pixels.size(); ++i)
        count += std::abs(a.pixels[i].g - b.pixels[i].g) > 3;
    return count;
}

inline std::string plain_world(const std::string& density) {
    return "[terrain]\nmaterial = 'red'\ndensity = '" + density +
           "'\n[materials.red]\ncolor = '#c00000'\npattern = 'plain'\n";
}

}  // namespace karst
