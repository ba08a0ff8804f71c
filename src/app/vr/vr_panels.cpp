#include "app/vr/vr_panels.hpp"

#include "app/ui/design_panel.hpp"
#include "app/vr/props.hpp"
#include "app/vr/vr_menu.hpp"

namespace karst {
namespace {

// A page takes all of the canvas. Without one, the notices and the palette share it.
constexpr glm::vec2 canvas{1000, 860}, notices{1000, 340}, palette_corner{0, 350},
    palette_size{480, 500};

}  // namespace

void VrPanels::renew() {
    drawing_ = nullptr;
    panels_.reset();
    panels_ = std::make_unique<Panels>(game_.world().materials(), 1.4F);
}

void VrPanels::toggle(Page page) {
    page_ = page_ == page ? Page::none : page;
    if (page_ == Page::map) map_.emplace(game_, false);
    front_.reset();
}

void VrPanels::hang_boards(const Tracking& tracking, bool has_notices) {
    boards_.clear();
    if (!tracking.head) return;
    const Pose& head = *tracking.head;
    if (page_ == Page::none && !has_notices) front_.reset();
    // It stays where it is, unless the player turns or walks away from it.
    if (!front_ || glm::dot(front_->forward(), YawPitch{head.look().yaw, 0}.forward()) < 0.4 ||
        glm::distance(front_->position, head.position) > 0.8)
        front_ = Pose::looking(head.position, {head.look().yaw, 0});
    if (page_ != Page::none) {
        boards_.push_back({{}, canvas, {front_->at({0, -0.1, -1.2}), front_->rotation}, 0.0016});
    } else if (has_notices) {
        boards_.push_back({{}, notices, {front_->at({0, 0.2, -1.5}), front_->rotation}, 0.0014});
    }
    // The palette shows while the wrist is held up with its back towards the face.
    const std::optional<Pose>& wrist = tracking.hands[1 - vr_player_.main_side()].aim;
    shows_palette_ =
        page_ == Page::none && wrist && !tracking.hands[1 - vr_player_.main_side()].squeeze &&
        glm::dot(head.forward(), glm::normalize(wrist->position - head.position)) >
            (shows_palette_ ? 0.6 : 0.8) &&
        glm::dot(wrist->rotation * Vec3(0, 0.7, 0.7), head.position - wrist->position) > 0;
    if (shows_palette_ && wrist)
        boards_.push_back(
            {palette_corner,
             palette_size,
             {wrist->at({0, 0.15, -0.02}), wrist->rotation * glm::angleAxis(-0.6, Vec3(1, 0, 0))},
             0.00052});
}

void VrPanels::point(const std::optional<Pose>& aim) {
    pointer_.reset();
    if (!aim || boards_.empty() || (page_ == Page::none && !shows_palette_)) return;
    const WorldPanel& board = boards_.back();
    const glm::dquat back = glm::inverse(board.middle.rotation);
    const Vec3 from = back * (aim->position - board.middle.position),
               direction = back * aim->forward();
    if (from.z <= 0 || direction.z >= 0) return;
    const Vec3 hit = from - direction * (from.z / direction.z);
    const glm::vec2 offset(hit.x / board.metres_a_unit, -hit.y / board.metres_a_unit);
    if (std::abs(offset.x) > board.size.x / 2 || std::abs(offset.y) > board.size.y / 2) return;
    pointer_ = board.corner + board.size / 2.F + offset;
    beam_ = {aim->position, board.middle.at(hit)};
}

VrPanels::Outcome VrPanels::update(const Tracking& tracking, double seconds,
                                   const Overlay* overlay) {
    const std::size_t main = vr_player_.main_side();
    const Hand& hand =
        tracking.hands[tracking.hands[main].aim || page_ == Page::none ? main : 1 - main];
    const std::string hint =
        settings_.hints ? game_.hints().text(Hints::Hands::tracked, settings_.bindings) : "";
    hang_boards(tracking, overlay != nullptr || has_messages(game_, true) || !hint.empty());
    point(hand.aim);
    Panels::begin(canvas, seconds, pointer_, hand.trigger,
                  static_cast<float>(hand.stick.y * seconds * 6), console_.take_keystrokes());
    console_.advance();

    Outcome outcome{.is_pointed_at = pointer_.has_value()};
    if (page_ != Page::console) draw_messages(game_, page_ == Page::none);
    if (page_ == Page::none && overlay != nullptr) overlay->draw(game_);
    if (shows_palette_)
        outcome.action = draw_wrist_panel(game_, *panels_, {palette_corner.x, palette_corner.y},
                                          {palette_size.x, palette_size.y});
    if (page_ == Page::none && !hint.empty()) {
        begin_readout("hint", {0.5F, notices.y / canvas.y}, {0.5F, 1});
        show_text(hint);
        ImGui::End();
    }
    if (page_ == Page::palette && !palette_.draw(game_, *panels_)) outcome.action = Action::palette;
    if (page_ == Page::map && !map_.value().draw(*panels_)) outcome.action = Action::map;
    if (page_ == Page::design) draw_design_panel(game_);
    if (page_ == Page::console) {
        console_.draw();
        console_.draw_keys();
        if (console_.is_done()) outcome.action = Action::console;
    }
    if (page_ == Page::menu) {
        const VrMenuChoice choice =
            draw_vr_menu(settings_, vr_player_, draw_friends_, game_.multiplayer() != nullptr);
        outcome.action = choice.action;
        outcome.quits = choice.quits;
    }
    const bool hovering = ImGui::IsAnyItemHovered();
    outcome.ticks = hovering && (!was_hovering_ || ImGui::IsMouseClicked(0));
    was_hovering_ = hovering;
    if (pointer_)
        ImGui::GetForegroundDrawList()->AddCircleFilled({pointer_->x, pointer_->y}, 6,
                                                        ImColor(255, 220, 130));
    drawing_ = Panels::end();
    return outcome;
}

void VrPanels::add_to(Frame& frame) const {
    if (boards_.empty()) return;
    frame.panels = drawing_;
    for (const WorldPanel& board : boards_) {
        const Pose middle = vr_player_.space().to_world(board.middle);
        const double unit = board.metres_a_unit * vr_player_.space().size();
        const Vec3 right = middle.rotation * Vec3(unit, 0, 0),
                   down = middle.rotation * Vec3(0, -unit, 0);
        const glm::dvec2 centre = board.corner + board.size / 2.F;
        frame.boards.push_back({{board.corner, board.corner + board.size},
                                middle.position - right * centre.x - down * centre.y,
                                right,
                                down});
    }
    if (pointer_)
        Props(game_.world(), frame, vr_player_.space().size())
            .beam(vr_player_.space().to_world({beam_[0]}).position,
                  vr_player_.space().to_world({beam_[1]}).position);
}

}  // namespace karst
