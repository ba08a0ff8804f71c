#include "input/controls.hpp"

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
    {"palette", "I"},
    {"map", "M"},
    {"copy", "K"},
    {"paste", "P"},
    {"fill", "J"},
    {"replace", "N"},
    {"hollow", "O"},
    {"turn", "U"},
    {"mirror", ";"},
    {"giant", "F6"},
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
    {"talk", "Y"},
    {"design", "Tab"},
    {"cursor", "Left Ctrl,Right Ctrl"},
    {"menu", "Escape,Pad start"},
    {"console", "T,/,`"},
    {"screenshot", "F2"},
    {"photo_mode", "F7"},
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

}  // namespace

std::string_view name_of(Action action) {
    return action_infos[static_cast<std::size_t>(action)].name;
}

std::optional<Action> action_named(std::string_view name) {
    const auto found = std::ranges::find(action_infos, name, &ActionInfo::name);
    if (found == action_infos.end()) return std::nullopt;
    return static_cast<Action>(found - action_infos.begin());
}

void bind(Bindings& bindings, Action action, Control control) {
    for (std::vector<Control>& controls : bindings) std::erase(controls, control);
    bindings[static_cast<std::size_t>(action)].push_back(control);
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
