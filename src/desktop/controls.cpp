#include "desktop/controls.hpp"

#include <SDL.h>

#include "core/text.hpp"

namespace karst {
namespace {

struct ActionInfo {
    std::string_view name;
    std::string_view defaults;  ///< Joined by commas.
};

constexpr std::array<ActionInfo, action_count> action_infos = {{
    {"forward", "W,Up"},
    {"back", "S,Down"},
    {"left", "A,Left"},
    {"right", "D,Right"},
    {"jump", "Space,Pad a"},
    {"sprint", "Left Shift,Right Shift,Pad leftstick"},
    {"descend", "C,Pad b"},
    {"fly", "F,Pad y"},
    {"dig", "Mouse left,Pad righttrigger"},
    {"place", "Mouse right,Pad lefttrigger"},
    {"pick", "Mouse middle,Pad x"},
    {"undo", "Z,Pad dpleft"},
    {"redo", "X,Pad dpright"},
    {"next_slot", "Wheel down,Pad rightshoulder"},
    {"previous_slot", "Wheel up,Pad leftshoulder"},
    {"next_tool", "E,Pad rightstick"},
    {"previous_tool", "Q"},
    {"brush_shape", "B"},
    {"brush_larger", "],Pad dpup"},
    {"brush_smaller", "[,Pad dpdown"},
    {"lamp", "L"},
    {"throw_flare", "G"},
    {"next_stain", "R"},
    {"detector", "H"},
    {"point", "V"},
    {"chat", "Return"},
    {"design", "Tab"},
    {"cursor", "Left Ctrl,Right Ctrl"},
    {"menu", "Escape,Pad start"},
    {"console", "T,/,`"},
    {"screenshot", "F2"},
    {"overlay", "F3,Pad back"},
    {"wireframe", "F4"},
    {"freeze_culling", "F5"},
    {"full_screen", "F11"},
    {"slot_1", "1"},
    {"slot_2", "2"},
    {"slot_3", "3"},
    {"slot_4", "4"},
    {"slot_5", "5"},
    {"slot_6", "6"},
    {"slot_7", "7"},
    {"slot_8", "8"},
    {"slot_9", "9"},
}};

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

std::string_view name_of(Action action) {
    return action_infos[static_cast<std::size_t>(action)].name;
}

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

Bindings default_bindings() {
    Bindings bindings;
    for (std::size_t i = 0; i < action_count; ++i) {
        for (const std::string_view name : split(action_infos[i].defaults, ",")) {
            if (const auto control = control_named(name)) bindings[i].push_back(*control);
        }
    }
    return bindings;
}

}  // namespace karst
