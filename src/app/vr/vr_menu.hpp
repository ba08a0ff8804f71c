#pragma once
#include "app/vr/vr_player_controller.hpp"

namespace karst {

struct VrMenuChoice {
    std::optional<Action> action;
    bool quits = false;
};

/// The pause menu of VR, which edits the settings in place. Between Panels::begin and Panels::end.
[[nodiscard]] VrMenuChoice draw_vr_menu(Settings& settings, VrPlayerController& vr_player,
                                        const std::function<void()>& draw_friends,
                                        bool is_multiplayer);

}  // namespace karst
