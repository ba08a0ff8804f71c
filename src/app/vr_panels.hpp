#pragma once
#include "app/console_panel.hpp"
#include "app/hud.hpp"
#include "app/outing.hpp"
#include "app/palette.hpp"
#include "app/pilot.hpp"

namespace karst {

/// The panels of VR, which hang in the room and are worked with the main hand's pointer.
class VrPanels {
public:
    enum class Page : std::uint8_t { none, menu, design, console };

    /// All must outlive this. Without an outing, the menu cannot host or join.
    VrPanels(Game& game, Pilot& pilot, Settings& settings, Outing* outing = nullptr)
        : game_(game), pilot_(pilot), settings_(settings), outing_(outing) {
        renew();
    }

    /// For new materials.
    void renew();
    [[nodiscard]] const Image& atlas() const { return panels_->atlas(); }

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
    struct Board {
        glm::vec2 corner, size;
        Pose middle;
        double metres_a_unit;
    };

    void hang_boards(const Tracking& tracking, bool has_notices);
    void point(const std::optional<Pose>& aim);

    Game& game_;
    Pilot& pilot_;
    Settings& settings_;
    Outing* outing_;
    std::unique_ptr<Panels> panels_;
    Palette palette_;
    ConsolePanel console_{game_.console()};
    Page page_ = Page::none;
    std::optional<Pose> front_;  ///< Where the head was when the page or the notices came up.
    std::vector<Board> boards_;
    bool shows_palette_ = false, was_hovering_ = false;
    std::optional<glm::vec2> pointer_;  ///< On the canvas.
    std::array<Vec3, 2> beam_{};        ///< Its ends in the room, while there is a pointer.
    const ImDrawData* drawing_ = nullptr;
};

}  // namespace karst
