#pragma once
#include "app/game.hpp"
#include "game/play_space.hpp"
#include "input/settings.hpp"
#include "input/tracking.hpp"

namespace karst {

/// With that eye's field of view.
[[nodiscard]] inline Camera camera_at(const Pose& pose, const Eye& eye) {
    return {pose.position, glm::mat3_cast(pose.rotation), eye.left, eye.right, eye.bottom, eye.top};
}

/// Plays a game with a tracked head and hands. It calls neither OpenXR nor Vulkan, so it can be
/// tested and timed alone.
class VrPlayerController {
public:
    /// What the hands may do in a frame.
    enum class Freedom : std::uint8_t {
        all,
        no_tools,  ///< The pointer is on a panel.
        none,      ///< The game is paused.
    };

    /// Both must outlive this.
    VrPlayerController(Game& game, Settings& settings)
        : game_(game), settings_(settings), space_(game.player().terrain(), game.player()) {}

    /// Moves time on. Returns the meshes that have changed.
    [[nodiscard]] std::vector<MeshChange> advance(const Tracking& tracking, double seconds,
                                                  Freedom freedom);
    /// As of the last advance that had a head.
    [[nodiscard]] Frame frame();

    /// From the next frame, puts the head over the body; the second also makes its height a
    /// standing one.
    void recentre() { centred_ = false; }
    void calibrate() { wants_calibration_ = true; }

    /// Grows, so that the land lies before the player as on a table, or shrinks back.
    void toggle_giant();

    /// Of the hand with the tool, in `Tracking::hands`.
    [[nodiscard]] std::size_t main_side() const { return settings_.vr_left_handed ? 0 : 1; }
    [[nodiscard]] const PlaySpace& space() const { return space_; }
    /// Whether the last advance changed the world, and whether it asked for the menu.
    [[nodiscard]] bool has_edited() const { return edited_; }
    [[nodiscard]] bool wants_menu() const {
        return is_new(off_hand().is_awake() ? 1 - main_side() : main_side(), &Hand::upper_button);
    }

private:
    [[nodiscard]] const Hand& main_hand() const { return now_.hands[main_side()]; }
    [[nodiscard]] const Hand& off_hand() const { return now_.hands[1 - main_side()]; }
    [[nodiscard]] bool is_new(std::size_t side, bool Hand::*button) const {
        return now_.hands[side].*button && !(before_[side].*button);
    }

    void place_room(const Pose& head);
    void turn(double seconds);
    void teleport();
    [[nodiscard]] Movement walk();
    void use_hands(bool with_tools);
    void show_hands(Frame& frame) const;

    Game& game_;
    Settings& settings_;
    PlaySpace space_;
    Tracking now_;
    std::array<Hand, 2> before_;
    bool attended_ = false, centred_ = false, wants_calibration_ = false, snapped_ = false,
         sprinting_ = false, scrolling_ = false, edited_ = false;
    Freedom freedom_ = Freedom::all;
    std::optional<double> seated_lift_;
    std::optional<TeleportArc> arc_;
    std::optional<Action> held_;
    double motion_ = 0;  ///< 0 to 1: how much the view has lately moved without the head.
    double blink_ = 0;   ///< 1 to 0 after a teleport.
};

}  // namespace karst
