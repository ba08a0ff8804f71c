#pragma once
#include "app/game.hpp"
#include "app/ui/panels.hpp"

namespace karst {

// Each is drawn between Panels::begin and Panels::end.

/// The wrist's panel of the hotbar, tools and commands, in that part of the canvas. Its buttons are
/// all that a controller with few of its own needs. Returns what was asked for.
[[nodiscard]] std::optional<Action> draw_wrist_panel(Game& game, const Panels& panels,
                                                     ImVec2 corner, ImVec2 size);

/// Every material on offer, with the hotbar that they go into, and the tools.
class Palette {
public:
    /// With `has_keyboard`, what is typed searches, and Return takes the first match.
    explicit Palette(bool has_keyboard) : has_keyboard_(has_keyboard) {}

    /// Returns false once it is to close.
    [[nodiscard]] bool draw(Game& game, const Panels& panels);

private:
    void draw_groups(std::span<const MaterialInfo* const> offered);
    [[nodiscard]] bool is_shown(const MaterialInfo& material) const;

    bool has_keyboard_;
    std::array<char, 64> search_{};
    std::string group_;  ///< Empty for all.
};

}  // namespace karst
