#include "desktop/displays.hpp"

#include "desktop/swapchain.hpp"
#include "render/gl/gl_renderer.hpp"
#include "render/vulkan/vulkan_renderer.hpp"

namespace karst {
namespace {

class VulkanWindow final : public WindowDisplay {
public:
    explicit VulkanWindow(const std::string& title) : WindowDisplay(title, Backend::vulkan) {}

    Renderer& make_renderer(const MaterialTable& materials, std::uint32_t samples,
                            bool is_standalone) override {
        return renderer_.emplace(
            gpu_, materials,
            PassOptions{
                .format = swapchain_.format(), .samples = samples, .is_standalone = is_standalone});
    }
    std::optional<Extent> acquire(bool vsync) override {
        target_ = swapchain_.acquire(window.pixels(), vsync);
        return target_ ? std::optional(Extent{target_->extent.width, target_->extent.height})
                       : std::nullopt;
    }
    FrameStats draw(const Frame& frame) override {
        return renderer_.value().draw(frame, target_.value());
    }
    void present() override { swapchain_.present(); }

private:
    Gpu gpu_{window.gpu_options()};
    Swapchain swapchain_{gpu_};
    std::optional<VulkanRenderer> renderer_;
    std::optional<Target> target_;
};

class GlWindow final : public WindowDisplay {
public:
    explicit GlWindow(const std::string& title) : WindowDisplay(title, Backend::gl) {}

    Renderer& make_renderer(const MaterialTable& materials, std::uint32_t samples,
                            bool is_standalone) override {
        return renderer_.emplace(materials,
                                 GlOptions{.samples = samples, .is_standalone = is_standalone});
    }
    std::optional<Extent> acquire(bool vsync) override {
        vsync_ = vsync;
        const auto [width, height] = window.pixels();
        target_.viewports[0] = {0, 0, width, height};
        return width > 0 && height > 0 ? std::optional(Extent{width, height}) : std::nullopt;
    }
    FrameStats draw(const Frame& frame) override { return renderer_.value().draw(frame, target_); }
    void present() override { window.swap(vsync_); }

private:
    std::optional<GlRenderer> renderer_;
    GlTarget target_;
    bool vsync_ = true;
};

/// Returns whether `start` was wanted, and found Vulkan.
bool try_vulkan(std::optional<Backend> wanted, const std::function<void()>& start) {
    try {
        if (wanted != Backend::gl) start();
        return wanted != Backend::gl;
    } catch (const NoVulkan&) {
        if (wanted) throw;
        return false;
    }
}

}  // namespace

std::unique_ptr<WindowDisplay> WindowDisplay::open(const std::string& title,
                                                   std::optional<Backend> backend) {
    std::unique_ptr<WindowDisplay> display;
    if (try_vulkan(backend, [&] { display = std::make_unique<VulkanWindow>(title); }))
        return display;
    return std::make_unique<GlWindow>(title);
}

OffscreenDevice::OffscreenDevice(std::optional<Backend> wanted) {
    if (!try_vulkan(wanted, [this] { gpu_.emplace(); })) hidden_.emplace(std::nullopt, Backend::gl);
}

std::unique_ptr<Renderer> OffscreenDevice::make_renderer(const MaterialTable& materials,
                                                         bool is_standalone) const {
    if (gpu_)
        return std::make_unique<VulkanRenderer>(*gpu_, materials,
                                                PassOptions{.is_standalone = is_standalone});
    return std::make_unique<GlRenderer>(materials, GlOptions{.is_standalone = is_standalone});
}

std::string OffscreenDevice::name() const {
    return gpu_ ? gpu_->properties().deviceName : gl_device_name();
}

}  // namespace karst
