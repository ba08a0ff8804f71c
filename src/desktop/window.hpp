#pragma once
#include <glm/vec2.hpp>
#include <string>

#include "render/gpu.hpp"

struct SDL_Window;

namespace karst {

/// The name of the display system that a window would open on. Throws Error if there is none.
[[nodiscard]] std::string find_display();

/// The program's one window, for the main thread.
class Window {
public:
    explicit Window(const std::string& title);

    /// For a Gpu that draws here, which this must outlive.
    [[nodiscard]] GpuOptions gpu_options() const;

    /// Zero while minimised.
    [[nodiscard]] VkExtent2D pixels() const;
    /// In the units of the pointer, which on a dense screen are larger than pixels.
    [[nodiscard]] glm::vec2 size() const;

    void set_title(const std::string& title);
    void set_full_screen(bool on);
    /// Hides the cursor and lets the mouse move without end.
    static void capture_cursor(bool on);
    /// Whether keys make text events, through the user's layout and input method.
    static void set_typing(bool on);
    [[nodiscard]] static std::string clipboard();
    static void set_clipboard(const std::string& text);

private:
    Owned<bool> video_;
    Owned<SDL_Window*> handle_;
};

}  // namespace karst
