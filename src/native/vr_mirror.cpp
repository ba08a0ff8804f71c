#include "native/vr_mirror.hpp"

#include "desktop/sdl_input.hpp"
#include "desktop/window.hpp"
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

}  // namespace

/// Made, changed and ended on the window's thread.
struct VrMirror::Desk {
    explicit Desk(const std::string& title) : window(title) {}

    Window window;
    SdlInput keyboard;
    std::atomic<VkExtent2D> pixels = window.pixels();
    std::atomic<bool> is_measuring = false;
};

VrMirror::VrMirror(const Runtime& runtime, const std::optional<std::string>& title)
    : desk_(open_desk(title)), gpu_(make_gpu(runtime)) {
    if (desk_) attempt([&] { swapchain_.emplace(gpu_, Swapchain::Use::mirror); });
}

VrMirror::OwnedDesk VrMirror::open_desk(const std::optional<std::string>& title) {
    OwnedDesk desk(nullptr, [](Desk* old) { WindowThread::call([old] { delete old; }); });
    if (!title || !os::may_have_display()) return desk;
    thread_.emplace();
    attempt([&] { WindowThread::call([&] { desk.reset(new Desk(*title)); }); });
    return desk;
}

Gpu VrMirror::make_gpu(const Runtime& runtime) {
    // The headset's GPU may not be the one that the screen hangs on.
    try {
        if (desk_) return Gpu(runtime.steer(desk_->window.gpu_options()));
    } catch (const Error& error) {
        report(error);
        desk_.reset();
    }
    return Gpu(runtime.steer({}));
}

Input* VrMirror::keyboard() { return desk_ ? &desk_->keyboard : nullptr; }

void VrMirror::set_title(const std::string& title) {
    if (desk_) WindowThread::post([desk = desk_.get(), title] { desk->window.set_title(title); });
}

void VrMirror::set_typing(bool on) {
    if (desk_) WindowThread::post([on] { Window::set_typing(on); });
}

std::optional<Target> VrMirror::acquire() {
    if (!swapchain_) return std::nullopt;
    if (!desk_->is_measuring.exchange(true)) {
        WindowThread::post([desk = desk_.get()] {
            desk->pixels = desk->window.pixels();
            desk->is_measuring = false;
        });
    }
    std::optional<Target> image;
    if (!attempt([&] { image = swapchain_->acquire(desk_->pixels, false); })) swapchain_.reset();
    return image;
}

void VrMirror::present() {
    if (swapchain_ && !attempt([&] { swapchain_->present(); })) swapchain_.reset();
}

}  // namespace karst
