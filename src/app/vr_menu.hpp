#pragma once
#include "app/outing.hpp"
#include "app/pilot.hpp"

namespace karst {

struct VrMenuChoice {
    std::optional<Action> action;
    bool quits = false;
};

/// The pause menu of VR, which edits the settings in place. Between Panels::begin and Panels::end.
[[nodiscard]] VrMenuChoice draw_vr_menu(Settings& settings, Pilot& pilot, Outing* outing,
                                        bool has_company);

}  // namespace karst
