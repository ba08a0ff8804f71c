// Each back end in a window, and with none.
#pragma once
#include "desktop/window.hpp"
#include "render/display.hpp"

namespace karst {

/// A window, with the back end that draws in it.
class WindowDisplay : public Display {
public:
    /// With no `backend` it takes Vulkan, or OpenGL ES where there is none.
    [[nodiscard]] static std::unique_ptr<WindowDisplay> open(const std::string& title,
                                                             std::optional<Backend> backend);

    /// The size of the next image, to be drawn and then presented, or nothing if there is none for
    /// now. Call it after Renderer::wait_for_turn.
    [[nodiscard]] virtual std::optional<Extent> acquire(bool vsync) = 0;
    virtual void present() = 0;

    Window window;

protected:
    WindowDisplay(const std::string& title, Backend backend) : window(title, backend) {}
};

/// A back end that needs no display, and draws only photographs.
class OffscreenDevice {
public:
    /// It chooses as WindowDisplay does.
    explicit OffscreenDevice(std::optional<Backend> wanted);

    /// It must not outlive this.
    [[nodiscard]] std::unique_ptr<Renderer> make_renderer(const MaterialTable& materials,
                                                          bool is_standalone) const;
    [[nodiscard]] Backend backend() const { return gpu_ ? Backend::vulkan : Backend::gl; }
    [[nodiscard]] std::string name() const;

private:
    std::optional<Gpu> gpu_;
    std::optional<Window> hidden_;
};

}  // namespace karst
