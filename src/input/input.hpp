#pragma once
#include <deque>
#include <functional>
#include <glm/vec2.hpp>
#include <set>

#include "input/controls.hpp"

namespace karst {

struct InputEvent {
    enum class Kind : std::uint8_t { press, repeat, text, motion, quit };

    Kind kind;
    Control control;                   ///< Of a press or a repeat.
    std::string text;                  ///< UTF-8.
    glm::dvec2 motion{};               ///< Counts of the mouse, right and down.
    bool ctrl = false, shift = false;  ///< As they were at a key's press or repeat.
};

/// What has been pressed, held and tilted, on any platform. For the main thread.
class Input {
public:
    static constexpr std::size_t axis_count = 4;

    virtual ~Input() = default;

    /// A platform tells what happens through these.
    void add(InputEvent event) { events_.push_back(std::move(event)); }
    void change(InputEvent press, bool down);
    /// The move stick's axes, and then the look stick's, each from -1 to 1.
    void tilt(std::size_t axis, double value) { axes_.at(axis) = value; }
    void move_pointer(glm::vec2 to) { pointer_ = to; }
    void release_pad();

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

private:
    /// For a platform that must be asked for its events.
    virtual void poll() {}
    [[nodiscard]] glm::dvec2 stick(std::size_t first_axis) const;

    std::deque<InputEvent> events_;
    std::set<Control> held_, tapped_, newly_tapped_;
    std::array<double, axis_count> axes_{};
    glm::vec2 pointer_{-1};
};

}  // namespace karst
