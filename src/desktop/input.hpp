#pragma once
#include <glm/vec2.hpp>
#include <set>

#include "desktop/controls.hpp"

union SDL_Event;

namespace karst {

struct InputEvent {
    enum class Kind : std::uint8_t { press, repeat, text, motion, quit };

    Kind kind;
    Control control;                   ///< Of a press or a repeat.
    std::string text;                  ///< UTF-8.
    glm::dvec2 motion{};               ///< Counts of the mouse, right and down.
    bool ctrl = false, shift = false;  ///< As they were at a key's press or repeat.
};

/// Keyboard, mouse and every gamepad, for the main thread.
class Input {
public:
    Input();
    ~Input();
    Input(const Input&) = delete;
    Input& operator=(const Input&) = delete;

    /// Once a frame: gives `take` every event since the last call, in order. If it returns false,
    /// that event and the later ones wait for the next frame.
    void dispatch(const std::function<bool(const InputEvent&)>& take);

    /// Also true for a tap that began and ended since the poll before.
    [[nodiscard]] bool is_down(Control control) const {
        return held_.contains(control) || tapped_.contains(control);
    }

    /// Right and down, of length up to 1, with the dead zone taken out.
    [[nodiscard]] glm::dvec2 move_stick() const { return stick(0); }
    [[nodiscard]] glm::dvec2 look_stick() const { return stick(2); }
    /// In the window's own units.
    [[nodiscard]] glm::vec2 pointer() const { return pointer_; }

    /// Shakes every gamepad that can. `strength` is 0 to 1.
    static void rumble(float strength, double seconds);

private:
    void handle(const SDL_Event& event);
    void change(InputEvent press, bool down);
    [[nodiscard]] glm::dvec2 stick(std::size_t first_axis) const;

    std::deque<InputEvent> events_;
    std::set<Control> held_, tapped_;
    std::array<double, 4> axes_{};
    glm::vec2 pointer_{-1};
};

}  // namespace karst
