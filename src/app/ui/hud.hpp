// What is drawn over the view during play. Call these between Panels::begin and Panels::end.
#pragma once
#include "app/game.hpp"
#include "app/ui/panels.hpp"
#include "input/settings.hpp"
#include "view/frame_planner.hpp"

namespace karst {

/// The crosshair, the hotbar, the hunt and messages. Older chat shows while the player types.
void draw_hud(Game& game, const Panels& panels, const Settings& settings, bool is_typing);

/// Like "dig: sphere of 4 m". Empty for the tool that places blocks.
[[nodiscard]] std::string tool_label(const Toolbelt& tools);

/// Like "The hunt is won! 10 treasures, found with Ann and Bo".
[[nodiscard]] std::string victory_text(Game& game);

/// What the compass and the map mark: a waypoint or a friend.
struct Landmark {
    std::string name;
    Vec3 position;
    Color color;
};
[[nodiscard]] std::vector<Landmark> landmarks_of(Game& game);

/// White on a shadow.
void draw_label(ImDrawList& list, ImVec2 top_middle, const std::string& text);

/// The messages alone.
void draw_messages(Game& game, bool with_chatter);
[[nodiscard]] bool has_messages(Game& game, bool with_chatter);

/// The frame-time graph and the engine's counters.
class Overlay {
public:
    void record(double frame_seconds, double engine_seconds, const FrameStats& stats);
    void draw(Game& game) const;
    /// The counters, as lines of text.
    [[nodiscard]] std::string counters(Game& game) const;

private:
    std::array<float, 180> frame_ms_{};  ///< A ring.
    std::size_t next_ = 0;
    double engine_ms_ = 0;  ///< Smoothed.
    FrameStats stats_;
};

}  // namespace karst
