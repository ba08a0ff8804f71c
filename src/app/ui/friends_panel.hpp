#pragma once
#include "app/game.hpp"
#include "input/settings.hpp"

namespace karst {

/// The part of a menu with the microphone and the players of a shared world. `draw_buttons` adds a
/// host's own to each friend's row.
void draw_friends_panel(Game& game, Settings& settings,
                        const std::function<void(const std::string& name)>& draw_buttons = {});

}  // namespace karst
