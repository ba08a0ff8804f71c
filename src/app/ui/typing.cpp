#include "app/ui/typing.hpp"

namespace karst {

bool Typing::handle(const InputEvent& event) {
    if (!typed_.empty() && typed_.back().key) return false;
    if (event.kind == InputEvent::Kind::text) {
        (typed_.empty() ? typed_.emplace_back() : typed_.back()).text += event.text;
    } else if (event.control.device == Control::Device::key) {
        for (const auto& [key, control, needs_ctrl] : editing_keys()) {
            if (control == event.control && (event.ctrl || !needs_ctrl))
                typed_.push_back({{}, key, event.ctrl, event.shift});
        }
    }
    return true;
}

Keystrokes Typing::take(bool is_focused) {
    // A key must be up for a frame before it can be pressed again.
    const std::optional<ImGuiKey> held = std::exchange(last_key_, std::nullopt);
    if (typed_.empty() || !is_focused || (held && held == typed_.front().key)) return {};
    Keystrokes next = std::move(typed_.front());
    typed_.pop_front();
    last_key_ = next.key;
    return next;
}

}  // namespace karst
