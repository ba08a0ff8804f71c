#pragma once
#include <glm/vec2.hpp>
#include <string>

#include "render/vulkan/gpu.hpp"

struct SDL_Window;

namespace karst {

/// The name of the display system that a window would open on. Throws Error if there is none.
[[nodiscard]] std::string find_display();

/// Shows it in a dialog, and waits until that is closed.
void show_fatal_error(const std::string& message);

enum class Backend : std::uint8_t { vulkan, gl };
/// As `--renderer` spells them.
inline constexpr std::array<std::string_view, 2> backend_names = {"vulkan", "gl"};

/// The program's one window, for the main thread.
class Window {
public:
    /// For OpenGL ES it has a context, which is current. With no `title` it is hidden, and needs no
    /// display.
    explicit Window(const std::optional<std::string>& title, Backend backend = Backend::vulkan);

    /// For a Gpu that draws here, which this must outlive.
    [[nodiscard]] GpuOptions gpu_options() const;

    /// For OpenGL ES: shows what has been drawn.
    void swap(bool vsync);

    /// Zero while minimised.
    [[nodiscard]] VkExtent2D pixels() const;
    /// In the units of the pointer, which on a dense screen are larger than pixels.
    [[nodiscard]] glm::vec2 size() const;

    /// Of the display that it is on, in hertz. 60 if that is unknown.
    [[nodiscard]] int refresh_rate() const;

    void set_title(const std::string& title);
    void set_full_screen(bool on);
    /// Hides the cursor and lets the mouse move without end.
    static void capture_cursor(bool on);
    /// Whether keys make text events, through the user's layout and input method.
    static void set_typing(bool on);

private:
    Owned<bool> video_;
    Owned<SDL_Window*> handle_;
    Owned<void*> gl_context_;
    std::optional<bool> vsync_;
};

}  // namespace karst
