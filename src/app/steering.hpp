// From keys, mouse and sticks to what the player does.
#pragma once
#include "app/game.hpp"
#include "desktop/input.hpp"
#include "desktop/settings.hpp"

namespace karst {

[[nodiscard]] std::vector<Action> actions_of(const Bindings& bindings, Control control);
[[nodiscard]] bool is_held(const Input& input, const Bindings& bindings, Action action);

/// By `counts` of the mouse, right and down.
void turn_by_mouse(Player& player, const Settings& settings, glm::dvec2 counts);

/// Turns the player by the look stick, and returns how they want to move.
[[nodiscard]] Movement steer(Player& player, const Input& input, const Settings& settings,
                             double seconds);

}  // namespace karst
