#pragma once
#include "input/tracking.hpp"
#include "xr/runtime.hpp"

namespace karst {

/// The actions of both hands, with bindings for the common controllers. What they do is not decided
/// here, so that the hands can swap roles.
class Controllers {
public:
    /// Attaches them to the session, which must outlive this.
    Controllers(XrInstance instance, XrSession session);

    /// Nothing is pressed while the session lacks focus.
    [[nodiscard]] std::array<Hand, 2> read(XrSpace room, XrTime time);
    /// `strength` is 0 to 1.
    void buzz(std::size_t hand, float strength, double seconds) const;

private:
    enum Input : std::uint8_t {
        aim,
        stick,
        stick_press,
        trigger,
        squeeze,
        lower_button,
        upper_button,
        haptic,
        input_count
    };

    [[nodiscard]] XrPath path(const std::string& text) const;
    void suggest_bindings() const;
    [[nodiscard]] XrActionStateGetInfo about(Input input, std::size_t hand) const {
        return {XR_TYPE_ACTION_STATE_GET_INFO, nullptr, actions_[input], hands_[hand]};
    }
    /// Unset if the controller has no such button.
    [[nodiscard]] std::optional<bool> is_pressed(Input input, std::size_t hand) const;
    /// It lets go at a lighter pull than it takes hold at, so a shaking finger does not chatter.
    [[nodiscard]] bool is_pulled(Input input, std::size_t hand, bool was) const;

    XrInstance instance_;
    XrSession session_;
    std::array<XrPath, 2> hands_;
    Owned<XrActionSet> set_;
    std::array<XrAction, input_count> actions_{};
    std::array<Owned<XrSpace>, 2> aims_;
    std::array<Hand, 2> last_;
};

}  // namespace karst
