#pragma once
#include <deque>

#include "app/ui/panels.hpp"

namespace karst {

/// Queues what is typed for a text field, since ImGui takes one key in a frame.
class Typing {
public:
    /// Returns false if the event must wait.
    bool handle(const InputEvent& event);
    [[nodiscard]] bool is_idle() const { return typed_.empty(); }
    /// For Panels::begin, in a frame in which a field has the focus.
    [[nodiscard]] Keystrokes take(bool is_focused);

private:
    std::deque<Keystrokes> typed_;  ///< One for each frame.
    std::optional<ImGuiKey> last_key_;
};

}  // namespace karst
