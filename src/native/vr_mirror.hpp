#pragma once
#include "desktop/sdl_input.hpp"
#include "desktop/swapchain.hpp"
#include "desktop/window.hpp"
#include "xr/session.hpp"

namespace karst {

/// The GPU that drives the headset, and the window that shows the left eye. The window is optional:
/// whatever fails of it is told on standard error, and the headset goes on without.
class VrMirror {
public:
    /// `runtime` must outlive this. With no `title`, no window is wanted.
    VrMirror(const Runtime& runtime, const std::optional<std::string>& title);

    [[nodiscard]] const Gpu& gpu() const { return gpu_; }
    /// Each is null if there is no window.
    [[nodiscard]] Window* window() const { return window_.get(); }
    [[nodiscard]] Input* keyboard() { return keyboard_ ? &*keyboard_ : nullptr; }

    /// An image that is free now, if there is one. It is to be copied into, and then presented.
    [[nodiscard]] std::optional<Target> acquire();
    void present();

private:
    [[nodiscard]] Gpu make_gpu(const Runtime& runtime);

    std::unique_ptr<Window> window_;
    std::optional<SdlInput> keyboard_;
    Gpu gpu_;
    std::optional<Swapchain> swapchain_;
};

}  // namespace karst
