#pragma once
#include "app/game.hpp"
#include "app/ui/panels.hpp"

namespace karst {

/// The map, and the list of waypoints beside it.
class MapPanel {
public:
    /// `game` must outlive this. With no keyboard, waypoints get numbers for names.
    MapPanel(Game& game, bool has_keyboard)
        : game_(game), has_keyboard_(has_keyboard), view_(game.map_view()) {}

    /// Between Panels::begin and Panels::end. Returns false once it is to close.
    [[nodiscard]] bool draw(Panels& panels);

private:
    void draw_picture(Panels& panels, float side);
    /// Returns whether the player has gone to one.
    bool draw_waypoints();

    Game& game_;
    bool has_keyboard_;
    MapView view_;
    std::optional<MapView> painted_;
    double since_painted_ = 1;  ///< Seconds.
    std::array<char, Waypoints::max_name_bytes + 1> name_{};
};

}  // namespace karst
