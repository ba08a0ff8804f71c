#include "app/screen_player_controller.hpp"

namespace karst {

std::vector<Action> actions_of(const Bindings& bindings, Control control) {
    if (control.device == Control::Device::touch) return {static_cast<Action>(control.code)};
    std::vector<Action> actions;
    for (std::size_t i = 0; i < bindings.size(); ++i) {
        if (std::ranges::count(bindings[i], control) > 0) actions.push_back(static_cast<Action>(i));
    }
    return actions;
}

bool is_held(const Input& input, const Bindings& bindings, Action action) {
    return input.is_down({Control::Device::touch, static_cast<int>(action)}) ||
           std::ranges::any_of(bindings[static_cast<std::size_t>(action)],
                               [&](Control control) { return input.is_down(control); });
}

void turn_by_mouse(Player& player, const Settings& settings, glm::dvec2 counts) {
    player.turn(counts.x * settings.sensitivity,
                counts.y * settings.sensitivity * (settings.invert_y ? 1 : -1));
}

glm::dvec2 stick_counts(const Input& input, double seconds) {
    // Squaring the tilt leaves small tilts for fine aim.
    constexpr double counts_a_second = 1700;
    return input.look_stick() * glm::length(input.look_stick()) * counts_a_second * seconds;
}

Movement steer(Player& player, const Input& input, const Settings& settings, double seconds) {
    turn_by_mouse(player, settings, stick_counts(input, seconds));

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

void ScreenPlayerController::release() {
    repeating_.reset();
    game_.tools().release();
}

std::vector<MeshChange> ScreenPlayerController::advance(double seconds, bool steers, bool paused) {
    if (repeating_ && !is_held(input_, settings_.bindings, *repeating_)) release();
    if (repeating_) game_.tools().hold(*repeating_);
    game_.voice().is_pushing = steers && is_held(input_, settings_.bindings, Action::talk);
    game_.voice().is_away = false;
    return game_.advance(steers ? steer(game_.player(), input_, settings_, seconds) : Movement{},
                         seconds, paused);
}

Frame ScreenPlayerController::frame(double aspect, double seconds) {
    // On an upright screen the setting would leave a slit to look through, so it widens.
    const double tangent =
        std::tan(glm::radians(settings_.fov) / 2) / std::sqrt(std::min(aspect, 1.0));
    Frame frame =
        game_.frame(aspect < 1 ? 2 * glm::degrees(std::atan(tangent)) : settings_.fov, aspect);
    if (!settings_.depth_of_field) return frame;
    // Autofocus takes a moment, evenly in dioptres.
    constexpr double farthest = 64;
    const auto seen = game_.player().target(farthest);
    frame.focus = focus_ =
        1 / std::lerp(1 / focus_, 1 / std::max(seen ? seen->distance : farthest, 0.3),
                      1 - std::exp(-8 * seconds));
    return frame;
}

}  // namespace karst
