#include "app/vr/vr_shell.hpp"

#include "app/screen_player_controller.hpp"

namespace karst {

namespace {

/// Low in the view, wherever the head turns: red while it listens, and green while it sends.
void draw_microphone_sign(const Pose& head, double scale, bool is_sending, Frame& frame) {
    const glm::vec3 color = (is_sending ? glm::vec3(0.15, 1.8, 0.3) : glm::vec3(1.8, 0.15, 0.1)) /
                            static_cast<float>(frame.eye.exposure);
    for (const auto& [height, size] : {std::pair{0.0, Vec3(0.012, 0.022, 0.004)},
                                       {-0.017, Vec3(0.003, 0.01, 0.004)},
                                       {-0.022, Vec3(0.015, 0.003, 0.004)}})
        frame.box_instances.push_back(
            box_at(head, Vec3(0.1, height - 0.17, -0.4) * scale, size * scale, color));
}

}  // namespace

VrShell::VrShell(PlayLoop& loop, Settings& settings, VrDevice& device,
                 std::function<void()> draw_friends)
    : loop_(loop),
      settings_(settings),
      device_(device),
      panels_(game_, vr_player_, settings, std::move(draw_friends)) {
    loop_.forget_ui();
}

VrShell::~VrShell() { loop_.forget_ui(); }

FrameStats VrShell::step(const Tracking& tracking, double seconds, std::optional<Extent> extent,
                         double reach) {
    tracking_ = tracking;
    reach_ = reach;
    return loop_.step(*this, seconds, extent);
}

void VrShell::apply_settings() {
    if (!tracking_.hands[vr_player_.main_side()].trigger)
        loop_.apply_settings(panels_.page() == VrPanels::Page::menu);
}

bool VrShell::handle(const InputEvent& event) {
    if (event.kind == InputEvent::Kind::quit) {
        device_.leave();
    } else if (is_typing()) {
        const bool is_taken = panels_.console().handle(event);
        if (panels_.console().is_done()) act(Action::console);
        return is_taken;
    } else if (event.kind == InputEvent::Kind::press &&
               event.control.device == Control::Device::key) {
        for (const Action action : actions_of(settings_.bindings, event.control)) act(action);
    }
    return true;
}

void VrShell::act(Action action) {
    using Page = VrPanels::Page;
    if (action == Action::menu)
        panels_.toggle(panels_.page() == Page::none ? Page::menu : panels_.page());
    if (action == Action::design) panels_.toggle(Page::design);
    if (action == Action::palette) panels_.toggle(Page::palette);
    if (action == Action::map) panels_.toggle(Page::map);
    if (action == Action::giant) vr_player_.toggle_giant();
    if (action == Action::console || (action == Action::chat && game_.multiplayer() != nullptr)) {
        panels_.console().open(action == Action::chat);
        panels_.toggle(Page::console);
    }
    loop_.act(action);
}

const Image* VrShell::reload_ui() {
    panels_.renew();
    return &panels_.atlas();
}

std::vector<MeshChange> VrShell::advance(double seconds) {
    const VrPanels::Outcome outcome = panels_.update(tracking_, seconds, loop_.overlay());
    // To talk, the other hand goes to the mouth, like a radio.
    const std::optional<Pose>& hand = tracking_.hands[1 - vr_player_.main_side()].aim;
    game_.voice().is_pushing =
        hand && tracking_.head &&
        glm::distance(hand->position, tracking_.head->at({0, -0.1, -0.05})) < 0.15;
    game_.voice().is_away = !tracking_.is_attended;
    using Freedom = VrPlayerController::Freedom;
    const Freedom freedom = panels_.page() == VrPanels::Page::menu ? Freedom::none
                            : outcome.is_pointed_at                ? Freedom::no_tools
                                                                   : Freedom::all;
    std::vector<MeshChange> changes = vr_player_.advance(tracking_, seconds, freedom);
    if (outcome.action) act(*outcome.action);
    if (vr_player_.wants_menu()) act(Action::menu);
    if (outcome.quits) device_.leave();
    if (vr_player_.has_edited() || outcome.ticks)
        device_.buzz(vr_player_.main_side(), vr_player_.has_edited() ? 0.6F : 0.2F,
                     vr_player_.has_edited() ? 0.04 : 0.01);
    return changes;
}

void VrShell::vibrate(float strength, double seconds) {
    if (tracking_.is_attended) device_.buzz(1 - vr_player_.main_side(), strength, seconds);
}

Frame VrShell::compose(Extent /*extent*/, double /*seconds*/) {
    Frame frame = vr_player_.frame();
    frame.reach = std::min(frame.reach, std::max(frame.reach * reach_, Settings::view_range.low));
    panels_.add_to(frame);
    if (game_.voice().microphone_is_on && tracking_.head)
        draw_microphone_sign(vr_player_.space().to_world(*tracking_.head),
                             vr_player_.space().size(), game_.voice().is_sending(), frame);
    return frame;
}

}  // namespace karst
