// The names of controls, and the clipboard, as SDL has them.
#include <SDL.h>

#include "core/text.hpp"
#include "input/clipboard.hpp"
#include "input/controls.hpp"
#include "input/window_thread.hpp"

namespace karst {
namespace {

std::vector<Control> all_controls() {
    using enum Control::Device;
    std::vector<Control> controls = {{wheel, 1},
                                     {wheel, -1},
                                     {pad_trigger, SDL_CONTROLLER_AXIS_TRIGGERLEFT},
                                     {pad_trigger, SDL_CONTROLLER_AXIS_TRIGGERRIGHT}};
    for (int code = 0; code < SDL_NUM_SCANCODES; ++code) controls.push_back({key, code});
    for (int code = 1; code <= UINT8_MAX; ++code) controls.push_back({mouse, code});
    for (int code = 0; code < SDL_CONTROLLER_BUTTON_MAX; ++code)
        controls.push_back({pad_button, code});
    return controls;
}

}  // namespace

std::string name_of(Control control) {
    using enum Control::Device;
    switch (control.device) {
        case key: {
            const std::string name = SDL_GetScancodeName(static_cast<SDL_Scancode>(control.code));
            // Some keys have no name, or share one.
            const bool is_own =
                !name.empty() && SDL_GetScancodeFromName(name.c_str()) == control.code;
            return is_own ? name : "Key " + std::to_string(control.code);
        }
        case mouse: {
            constexpr std::array names = {"left", "middle", "right"};
            return "Mouse " + (control.code >= 1 && control.code <= 3
                                   ? names[control.code - 1]
                                   : std::to_string(control.code));
        }
        case wheel: return control.code > 0 ? "Wheel up" : "Wheel down";
        case pad_button:
            return std::string("Pad ") + SDL_GameControllerGetStringForButton(
                                             static_cast<SDL_GameControllerButton>(control.code));
        case pad_trigger:
            return std::string("Pad ") + SDL_GameControllerGetStringForAxis(
                                             static_cast<SDL_GameControllerAxis>(control.code));
        case touch: break;
    }
    return "";
}

std::vector<std::string> control_names() {
    std::vector<std::string> names;
    for (const Control control : all_controls()) names.push_back(name_of(control));
    return names;
}

std::optional<Control> control_named(std::string_view name) {
    static const std::vector<Control> controls = all_controls();
    static const std::vector<std::string> names = control_names();
    const std::string wanted = lower_case(name);
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (names[i].size() == wanted.size() && lower_case(names[i]) == wanted) return controls[i];
    }
    return std::nullopt;
}

void set_clipboard(const std::string& text) {
    WindowThread::post([text] { SDL_SetClipboardText(text.c_str()); });
}

std::string clipboard() {
    std::unique_ptr<char, void (*)(void*)> text(nullptr, SDL_free);
    WindowThread::call([&] { text.reset(SDL_GetClipboardText()); });
    return text ? text.get() : "";
}

}  // namespace karst
