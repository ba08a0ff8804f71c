#pragma once
#include "app/game.hpp"
#include "app/ui/panels.hpp"

namespace karst {

/// The wrist's panel of materials, tools and commands. Its buttons are all that a controller with
/// few of its own needs.
class Palette {
public:
    /// Fills that part of the canvas, between Panels::begin and Panels::end. Returns what was asked
    /// for.
    [[nodiscard]] std::optional<Action> draw(Game& game, const Panels& panels, ImVec2 corner,
                                             ImVec2 size);

private:
    void draw_materials(Game& game, const Panels& panels);

    int page_ = 0;
};

}  // namespace karst
