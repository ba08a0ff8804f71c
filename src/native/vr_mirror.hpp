#pragma once
#include "desktop/swapchain.hpp"
#include "input/input.hpp"
#include "input/window_thread.hpp"

#include "xr/session.hpp"

namespace karst {

/// The GPU that drives the headset, and the window that shows the left eye. The window is optional:
/// whatever fails of it is told on standard error, and the headset goes on without.
class VrMirror {
public:
    /// `runtime` must outlive this. With no `title`, no window is wanted.
    VrMirror(const Runtime& runtime, const std::optional<std::string>& title);

    [[nodiscard]] const Gpu& gpu() const { return gpu_; }
    /// Null if there is no window.
    [[nodiscard]] Input* keyboard();
    /// Neither waits for the window.
    void set_title(const std::string& title);
    void set_typing(bool on);

    /// An image that is free now, if there is one. It is to be copied into, and then presented.
    [[nodiscard]] std::optional<Target> acquire();
    void present();

private:
    struct Desk;
    using OwnedDesk = std::unique_ptr<Desk, void (*)(Desk*)>;

    [[nodiscard]] OwnedDesk open_desk(const std::optional<std::string>& title);
    [[nodiscard]] Gpu make_gpu(const Runtime& runtime);

    std::optional<WindowThread> thread_;
    OwnedDesk desk_;
    Gpu gpu_;
    std::optional<Swapchain> swapchain_;
};

}  // namespace karst
