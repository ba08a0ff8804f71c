#pragma once
#include "app/game.hpp"

namespace karst {

/// A slider for each of the recipe's knobs. Between Panels::begin and Panels::end.
void draw_design_panel(Game& game);

}  // namespace karst
