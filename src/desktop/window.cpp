#include "desktop/window.hpp"

#include <SDL.h>
#include <SDL_vulkan.h>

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

Owned<bool> start_video_for_pictures() {
    if (!os::may_have_display()) SDL_SetHint(SDL_HINT_VIDEODRIVER, "offscreen");
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0)
        throw Error({}, std::string("cannot start OpenGL ES: ") + SDL_GetError(),
                    "unset DISPLAY if it names no display");
    return {true, [](bool) {
                SDL_QuitSubSystem(SDL_INIT_VIDEO);
                SDL_SetHint(SDL_HINT_VIDEODRIVER, nullptr);
            }};
}

[[noreturn]] void fail_gl() {
    throw Error({}, std::string("there is no OpenGL ES 3 driver: ") + SDL_GetError(),
                "install your GPU's driver for Vulkan or for OpenGL ES; Debian's are "
                "mesa-vulkan-drivers, or libegl1, libgles2 and libgl1-mesa-dri");
}

[[noreturn]] void fail_window() {
    throw NoVulkan({}, std::string("cannot open a Vulkan window: ") + SDL_GetError(),
                   "run `karst doctor` to see what is missing");
}

}  // namespace

std::string find_display() {
    const Owned<bool> video = start_video();
    return SDL_GetCurrentVideoDriver();
}

void show_fatal_error(const std::string& message) {
    SDL_ShowSimpleMessageBox(SDL_MESSAGEBOX_ERROR, "Karst has stopped", message.c_str(), nullptr);
}

Window::Window(const std::optional<std::string>& title, Backend backend)
    : video_(title ? start_video() : start_video_for_pictures()) {
    const bool is_gl = backend == Backend::gl;
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_ES);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 0);
    for (const SDL_GLattr channel : {SDL_GL_RED_SIZE, SDL_GL_GREEN_SIZE, SDL_GL_BLUE_SIZE})
        SDL_GL_SetAttribute(channel, 8);
    SDL_Rect screen{0, 0, 1280, 720};
    SDL_GetDisplayUsableBounds(0, &screen);
    SDL_Window* window = SDL_CreateWindow(
        title.value_or("").c_str(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
        screen.w * 4 / 5, screen.h * 4 / 5,
        (is_gl ? SDL_WINDOW_OPENGL : SDL_WINDOW_VULKAN) |
            (title ? SDL_WINDOW_RESIZABLE : SDL_WINDOW_HIDDEN) | SDL_WINDOW_ALLOW_HIGHDPI);
    if (window == nullptr) is_gl ? fail_gl() : fail_window();
    handle_ = {window, SDL_DestroyWindow};
    set_typing(false);
    if (!is_gl) return;
    SDL_GLContext context = SDL_GL_CreateContext(window);
    if (context == nullptr) fail_gl();
    gl_context_ = {context, SDL_GL_DeleteContext};
}

void Window::swap(bool vsync) {
    if (std::exchange(vsync_, vsync) != vsync) SDL_GL_SetSwapInterval(vsync ? 1 : 0);
    SDL_GL_SwapWindow(handle_);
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
        SDL_GetWindowSizeInPixels(handle_, &width, &height);
    return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
}

glm::vec2 Window::size() const {
    int width = 0, height = 0;
    SDL_GetWindowSize(handle_, &width, &height);
    return {width, height};
}

int Window::refresh_rate() const {
    SDL_DisplayMode mode{};
    SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(handle_), &mode);
    return mode.refresh_rate > 0 ? mode.refresh_rate : 60;
}

void Window::set_title(const std::string& title) { SDL_SetWindowTitle(handle_, title.c_str()); }

void Window::set_full_screen(bool on) {
    SDL_SetWindowFullscreen(handle_, on ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

void Window::capture_cursor(bool on) { SDL_SetRelativeMouseMode(on ? SDL_TRUE : SDL_FALSE); }

void Window::set_typing(bool on) { on ? SDL_StartTextInput() : SDL_StopTextInput(); }

}  // namespace karst
