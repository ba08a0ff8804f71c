// What is drawn over the view during play. Call these between Panels::begin and Panels::end.
#pragma once
#include "app/game.hpp"
#include "app/panels.hpp"
#include "render/renderer.hpp"

namespace karst {

/// The crosshair, the hotbar and messages.
void draw_hud(Game& game, const Panels& panels);

/// The messages alone.
void draw_messages(Game& game);
[[nodiscard]] bool has_messages(Game& game);

/// The frame-time graph and the engine's counters.
class Overlay {
public:
    void record(double frame_seconds, double engine_seconds, const FrameStats& stats);
    void draw(Game& game) const;

private:
    std::array<float, 180> frame_ms_{};  ///< A ring.
    std::size_t next_ = 0;
    double engine_ms_ = 0;  ///< Smoothed.
    FrameStats stats_;
};

}  // namespace karst
