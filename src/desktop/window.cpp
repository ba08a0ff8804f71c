#include "desktop/window.hpp"

#include <SDL.h>
#include <SDL_vulkan.h>

#include <memory>

#include "core/error.hpp"
#include "os/os.hpp"

namespace karst {
namespace {

Owned<bool> start_video() {
    const auto no_display = [](const std::string& detail) {
        return Error({}, "there is no display to open a window on" + detail,
                     "run it in a desktop session, or draw a picture with `karst shot`");
    };
    // SDL would try each kind anyway, and print their complaints.
    if (!os::may_have_display() && os::variable("SDL_VIDEODRIVER").empty()) throw no_display("");
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0)
        throw no_display(std::string(": ") + SDL_GetError());
    Owned<bool> video(true, [](bool) { SDL_QuitSubSystem(SDL_INIT_VIDEO); });
    const std::string_view driver = SDL_GetCurrentVideoDriver();
    if (driver == "offscreen" || driver == "dummy") throw no_display("");
    return video;
}

[[noreturn]] void fail_window() {
    throw Error({}, std::string("cannot open a Vulkan window: ") + SDL_GetError(),
                "run `karst doctor` to see what is missing");
}

}  // namespace

std::string find_display() {
    const Owned<bool> video = start_video();
    return SDL_GetCurrentVideoDriver();
}

Window::Window(const std::string& title) : video_(start_video()) {
    SDL_Rect screen{0, 0, 1280, 720};
    SDL_GetDisplayUsableBounds(0, &screen);
    SDL_Window* window = SDL_CreateWindow(
        title.c_str(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, screen.w * 4 / 5,
        screen.h * 4 / 5, SDL_WINDOW_VULKAN | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (window == nullptr) fail_window();
    handle_ = {window, SDL_DestroyWindow};
    set_typing(false);
}

GpuOptions Window::gpu_options() const {
    SDL_Window* window = handle_;
    return {.instance_extensions = enumerate<const char*>(SDL_Vulkan_GetInstanceExtensions, window),
            .make_surface = [window](VkInstance instance) {
                VkSurfaceKHR surface{};
                if (SDL_Vulkan_CreateSurface(window, instance, &surface) == SDL_FALSE)
                    fail_window();
                return surface;
            }};
}

VkExtent2D Window::pixels() const {
    int width = 0, height = 0;
    if ((SDL_GetWindowFlags(handle_) & SDL_WINDOW_MINIMIZED) == 0)
        SDL_Vulkan_GetDrawableSize(handle_, &width, &height);
    return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
}

glm::vec2 Window::size() const {
    int width = 0, height = 0;
    SDL_GetWindowSize(handle_, &width, &height);
    return {width, height};
}

void Window::set_title(const std::string& title) { SDL_SetWindowTitle(handle_, title.c_str()); }

void Window::set_full_screen(bool on) {
    SDL_SetWindowFullscreen(handle_, on ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

void Window::capture_cursor(bool on) { SDL_SetRelativeMouseMode(on ? SDL_TRUE : SDL_FALSE); }

void Window::set_typing(bool on) { on ? SDL_StartTextInput() : SDL_StopTextInput(); }

void Window::set_clipboard(const std::string& text) { SDL_SetClipboardText(text.c_str()); }

std::string Window::clipboard() {
    const std::unique_ptr<char, void (*)(void*)> text(SDL_GetClipboardText(), SDL_free);
    return text ? text.get() : "";
}

}  // namespace karst
