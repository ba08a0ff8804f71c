// From keys, mouse and sticks to what the player does.
#pragma once
#include "app/game.hpp"
#include "input/input.hpp"
#include "input/settings.hpp"

namespace karst {

[[nodiscard]] std::vector<Action> actions_of(const Bindings& bindings, Control control);
[[nodiscard]] bool is_held(const Input& input, const Bindings& bindings, Action action);

/// By `counts` of the mouse, right and down.
void turn_by_mouse(Player& player, const Settings& settings, glm::dvec2 counts);

/// Those that the look stick stands for in that time.
[[nodiscard]] glm::dvec2 stick_counts(const Input& input, double seconds);

/// Turns the player by the look stick, and returns how they want to move.
[[nodiscard]] Movement steer(Player& player, const Input& input, const Settings& settings,
                             double seconds);

/// Plays a game on a flat screen, with keys, a mouse, a gamepad or touch.
class ScreenPlayerController {
public:
    /// All must outlive this.
    ScreenPlayerController(Game& game, const Input& input, const Settings& settings)
        : game_(game), input_(input), settings_(settings) {}

    /// Tell it of each press. Digging and placing then go on while that is held.
    void note(Action action) {
        if (action == Action::dig || action == Action::place) repeating_ = action;
    }
    void release();
    /// As Game::advance. Unless it `steers`, the input moves nothing.
    [[nodiscard]] std::vector<MeshChange> advance(double seconds, bool steers, bool paused);
    /// `aspect` is width over height.
    [[nodiscard]] Frame frame(double aspect, double seconds);

private:
    Game& game_;
    const Input& input_;
    const Settings& settings_;
    std::optional<Action> repeating_;
    double focus_ = 10;  ///< Metres.
};

}  // namespace karst
