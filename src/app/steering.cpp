#include "app/steering.hpp"

namespace karst {

std::vector<Action> actions_of(const Bindings& bindings, Control control) {
    std::vector<Action> actions;
    for (std::size_t i = 0; i < bindings.size(); ++i) {
        if (std::ranges::count(bindings[i], control) > 0) actions.push_back(static_cast<Action>(i));
    }
    return actions;
}

bool is_held(const Input& input, const Bindings& bindings, Action action) {
    return std::ranges::any_of(bindings[static_cast<std::size_t>(action)],
                               [&](Control control) { return input.is_down(control); });
}

void turn_by_mouse(Player& player, const Settings& settings, glm::dvec2 counts) {
    player.turn(counts.x * settings.sensitivity,
                counts.y * settings.sensitivity * (settings.invert_y ? 1 : -1));
}

Movement steer(Player& player, const Input& input, const Settings& settings, double seconds) {
    // Squaring the tilt leaves small tilts for fine aim.
    constexpr double counts_a_second = 1700;
    turn_by_mouse(player, settings,
                  input.look_stick() * glm::length(input.look_stick()) * counts_a_second * seconds);

    const auto held = [&](Action action) { return is_held(input, settings.bindings, action); };
    const double across = input.move_stick().x + held(Action::right) - held(Action::left);
    const double back = input.move_stick().y + held(Action::back) - held(Action::forward);
    const Vec3 right = player.look.right();
    const glm::dvec2 along(right.x * across - right.z * back, right.z * across + right.x * back);
    return {along / std::max(glm::length(along), 1.0), held(Action::sprint), held(Action::jump),
            held(Action::descend),
            back < 0   ? player.look.pitch
            : back > 0 ? -player.look.pitch
                       : 0};
}

}  // namespace karst
