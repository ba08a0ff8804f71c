#pragma once
#include "app/ui/console_panel.hpp"
#include "app/ui/hud.hpp"
#include "app/ui/map_panel.hpp"
#include "app/ui/palette.hpp"
#include "app/vr/vr_player_controller.hpp"

namespace karst {

/// The panels of VR, which hang in the room and are worked with the main hand's pointer.
class VrPanels {
public:
    enum class Page : std::uint8_t { none, menu, design, console, palette, map };

    /// All must outlive this. `draw_friends`, if given, adds the part of the menu that hosts and
    /// joins.
    VrPanels(Game& game, VrPlayerController& vr_player, Settings& settings,
             std::function<void()> draw_friends = {})
        : game_(game),
          vr_player_(vr_player),
          settings_(settings),
          draw_friends_(std::move(draw_friends)) {
        renew();
    }

    /// For new materials.
    void renew();
    [[nodiscard]] const Image& atlas() const { return panels_->atlas(); }

    [[nodiscard]] const Image* take_changed_atlas() { return panels_->take_changed_atlas(); }
    /// It opens in front of the head. Asking for the one that is open closes it.
    void toggle(Page page);
    [[nodiscard]] Page page() const { return page_; }
    [[nodiscard]] ConsolePanel& console() { return console_; }

    struct Outcome {
        std::optional<Action> action;
        bool quits = false;
        bool is_pointed_at = false;
        bool ticks = false;  ///< The pointer has come onto a control, or pressed one.
    };
    /// Once a frame. `overlay` is shown if given.
    [[nodiscard]] Outcome update(const Tracking& tracking, double seconds, const Overlay* overlay);
    void add_to(Frame& frame) const;

private:
    /// A part of the canvas that hangs in the room, facing along its pose's +Z.
    struct WorldPanel {
        glm::vec2 corner, size;
        Pose middle;
        double metres_a_unit;
    };

    void hang_boards(const Tracking& tracking, bool has_notices);
    void point(const std::optional<Pose>& aim);

    Game& game_;
    VrPlayerController& vr_player_;
    Settings& settings_;
    std::function<void()> draw_friends_;
    std::unique_ptr<Panels> panels_;
    Palette palette_{false};
    std::optional<MapPanel> map_;
    ConsolePanel console_{game_.console()};
    Page page_ = Page::none;
    std::optional<Pose> front_;  ///< Where the head was when the page or the notices came up.
    std::vector<WorldPanel> boards_;
    bool shows_palette_ = false, was_hovering_ = false;
    std::optional<glm::vec2> pointer_;  ///< On the canvas.
    std::array<Vec3, 2> beam_{};        ///< Its ends in the room, while there is a pointer.
    const ImDrawData* drawing_ = nullptr;
};

}  // namespace karst
