#pragma once
#include "app/screen_player_controller.hpp"
#include "render/renderer.hpp"

namespace karst {

/// A free camera with its own hour, lens and picture size. The player stays where they are.
class PhotoMode {
public:
    enum class Choice : std::uint8_t { none, take, leave };
    /// Metres from the player. The world stays loaded round them, and a friend's host knows no
    /// more.
    static constexpr double leash = 64;

    struct Controls {
        double fov, hour, focus = 4;  ///< Degrees, hours and metres.
        bool blurs = false;
        int longest_side = 3840;  ///< Of the picture, in pixels.
    };

    /// It starts at the player's eye. `game` must outlive it.
    PhotoMode(Game& game, double fov);

    void turn(glm::dvec2 counts, const Settings& settings);
    /// By the keys and sticks that move the player.
    void fly(const Input& input, const Settings& settings, double seconds);
    /// Of the part of a screen of that size which the picture will show.
    [[nodiscard]] Frame frame(Extent screen);
    /// Of the picture, for such a screen.
    [[nodiscard]] Extent size(Extent screen) const;
    /// Between Panels::begin and Panels::end.
    [[nodiscard]] Choice draw_panel(Extent screen);

    Controls controls;

private:
    Game& game_;
    Vec3 eye_;
    YawPitch look_;
};

}  // namespace karst
