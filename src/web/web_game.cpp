#include "web/web_game.hpp"
#include "app/ui/friends_panel.hpp"

#include <utility>

namespace karst {

WebGame::WebGame(World& world, MultiplayerSession* multiplayer, PlayContext& context,
                 PageCanvas& canvas)
    : world_(world),
      settings_(context.settings),
      canvas_(canvas),
      loop_(context, world, {.has_tight_budget = true, .multiplayer = multiplayer}) {
    loop_.show();
}

bool WebGame::handle(const InputEvent& event) {
    if (vr_) return vr_->handle(event);
    if (event.kind == InputEvent::Kind::motion)
        photo_ ? photo_->turn(event.motion, settings_)
               : turn_by_mouse(game_.player(), settings_, event.motion);
    if (event.kind != InputEvent::Kind::press) return true;
    for (const Action action : actions_of(settings_.bindings, event.control)) {
        news_.actions.push_back(action);
        if (photo_ && action == Action::screenshot) loop_.photograph(photo_->size(extent_));
        if (photo_ || (page_.is_paused && (action == Action::dig || action == Action::place)))
            continue;
        player_.note(action);
        loop_.act(action);
    }
    return true;
}

void WebGame::follow_headset(bool is_on) {
    if (is_on == vr_.has_value()) return;
    resolution_ = {};
    if (is_on) {
        player_.release();
        photo_.reset();
        vr_.emplace(loop_, settings_, static_cast<VrDevice&>(*this),
                    [this] { draw_friends_panel(game_, settings_); });
        return game_.messages().announce("Look at your wrist for the palette");
    }
    vr_.reset();
    game_.stop_tracking();
    game_.player().look.pitch = 0;
}

const Image* WebGame::reload_ui() {
    news_.has_new_materials = true;
    return nullptr;
}

Frame WebGame::compose(Extent extent, double seconds) {
    extent_ = extent;
    if (photo_) return photo_->frame(extent);
    Frame frame = player_.frame(1.0 * extent.width / extent.height, seconds);
    frame.reach = std::min(frame.reach,
                           std::max(frame.reach * resolution_.reach(), Settings::view_range.low));
    return frame;
}

void WebGame::idle(double seconds) {
    if (seconds > 0) {
        game_.voice().is_pushing = false;
        game_.voice().is_away = vr_.has_value();
    }
    loop_.idle(seconds);
    world_.jobs().run_slice(0);
}

void WebGame::save_soon() {
    game_.player().remember();
    (void)world_.authority().save();
    // The page may be about to close, and have no more slices.
    if (world_.jobs().is_cooperative()) world_.saver().wait_for_flushes();
    world_.jobs().run_slice(0);
}

PageNews WebGame::frame(const PageFrame& page) {
    if (page_.tracking && page_.tracking->is_attended &&
        !(page.tracking && page.tracking->is_attended))
        save_soon();
    page_ = page;
    if (game_.loaded() == 1) world_.jobs().hold_wakes();
    follow_headset(page.tracking.has_value());
    input_.dispatch([this](const InputEvent& event) { return handle(event); });

    news_.compiled = canvas_.renderer.value().compiled(page.target.kind);
    if (!settings_.vr_adaptive) resolution_ = {};
    loop_.set_period(page.period);
    canvas_.target = page.target;
    canvas_.target.scale = resolution_.scale();
    const glm::uvec4 area = page.target.viewports[0];
    const bool draws =
        news_.compiled == 1 && area.z > 0 && area.w > 0 && (!page.tracking || page.tracking->head);
    const std::optional<Extent> extent =
        draws ? std::optional(Extent{area.z, area.w}) : std::nullopt;
    news_.stats = vr_ ? vr_->step(*page.tracking, page.seconds, extent, resolution_.reach())
                      : loop_.step(*this, page.seconds, extent);
    vr_ ? vr_->apply_settings() : loop_.apply_settings(false);
    news_.loaded = game_.loaded();
    if (draws && news_.loaded == 1) resolution_.note_pace(page.seconds, page.period);
    news_.scale = resolution_.scale();

    // Until there is anything to see, no frame is worth keeping this core for.
    if (news_.loaded < 1) world_.jobs().help(0.05);
    return std::exchange(news_, {});
}

}  // namespace karst
