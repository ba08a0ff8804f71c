// What the player can do, and which keys and buttons do it.
#pragma once
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace karst {

enum class Action : std::uint8_t {
    forward,
    back,
    left,
    right,
    jump,
    sprint,
    descend,
    fly,
    dig,
    place,
    pick,
    undo,
    redo,
    next_slot,
    previous_slot,
    palette,
    map,
    copy,
    paste,
    fill,
    replace,
    hollow,
    turn,
    mirror,
    giant,
    next_tool,
    previous_tool,
    brush_shape,
    brush_larger,
    brush_smaller,
    lamp,
    throw_flare,
    next_stain,
    detector,
    point,
    chat,
    talk,
    design,
    cursor,
    menu,
    console,
    screenshot,
    photo_mode,
    overlay,
    wireframe,
    freeze_culling,
    full_screen,
    slot_1,
    slot_2,
    slot_3,
    slot_4,
    slot_5,
    slot_6,
    slot_7,
    slot_8,
    slot_9,
};
inline constexpr std::size_t action_count = static_cast<std::size_t>(Action::slot_9) + 1;

/// As the settings file spells it.
[[nodiscard]] std::string_view name_of(Action action);
[[nodiscard]] std::optional<Action> action_named(std::string_view name);

/// A key by its position on the keyboard, whatever the layout; or a button, wheel or trigger;
/// or a button on a touch screen, which is always bound to its own action.
struct Control {
    enum class Device : std::uint8_t { key, mouse, wheel, pad_button, pad_trigger, touch };

    Device device = Device::key;
    int code = 0;  ///< SDL's scancode, button or axis; 1 or -1 for the wheel; or the Action.

    friend bool operator==(Control, Control) = default;
    friend bool operator<(Control a, Control b) {
        return a.device != b.device ? a.device < b.device : a.code < b.code;
    }
};

/// Keys are named by what a US keyboard has in their place.
[[nodiscard]] std::string name_of(Control control);
[[nodiscard]] std::vector<std::string> control_names();
/// Ignores case.
[[nodiscard]] std::optional<Control> control_named(std::string_view name);

/// The controls of each Action.
using Bindings = std::array<std::vector<Control>, action_count>;

[[nodiscard]] Bindings default_bindings();
/// Gives the control to that action, and takes it from any other.
void bind(Bindings& bindings, Action action, Control control);

}  // namespace karst
