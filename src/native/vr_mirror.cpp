#include "native/vr_mirror.hpp"

#include "os/os.hpp"

namespace karst {
namespace {

void report(const Error& error) {
    std::fprintf(stderr, "Going on with no mirror: %s\n", error.cause().c_str());
}

/// Returns whether it worked.
bool attempt(const std::function<void()>& work) {
    try {
        work();
        return true;
    } catch (const Error& error) {
        report(error);
        return false;
    }
}

std::unique_ptr<Window> open_window(const std::optional<std::string>& title) {
    std::unique_ptr<Window> window;
    if (title && os::may_have_display())
        attempt([&] { window = std::make_unique<Window>(*title); });
    return window;
}

}  // namespace

VrMirror::VrMirror(const Runtime& runtime, const std::optional<std::string>& title)
    : window_(open_window(title)), gpu_(make_gpu(runtime)) {
    if (!window_) return;
    attempt([&] {
        keyboard_.emplace();
        swapchain_.emplace(gpu_, Swapchain::Use::mirror);
    });
}

Gpu VrMirror::make_gpu(const Runtime& runtime) {
    // The headset's GPU may not be the one that the screen hangs on.
    try {
        if (window_) return Gpu(runtime.steer(window_->gpu_options()));
    } catch (const Error& error) {
        report(error);
        window_.reset();
    }
    return Gpu(runtime.steer({}));
}

std::optional<Target> VrMirror::acquire() {
    std::optional<Target> image;
    if (swapchain_ && !attempt([&] { image = swapchain_->acquire(window_->pixels(), false); }))
        swapchain_.reset();
    return image;
}

void VrMirror::present() {
    if (swapchain_ && !attempt([&] { swapchain_->present(); })) swapchain_.reset();
}

}  // namespace karst
