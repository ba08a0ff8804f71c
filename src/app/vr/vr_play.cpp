// The VR shell: an OpenXR session, with a mirror window if there is a display.
#include "app/vr/vr_play.hpp"

#include <utility>
#include "app/play_loop.hpp"
#include "app/steering.hpp"
#include "app/vr/vr_mirror.hpp"
#include "app/vr/vr_panels.hpp"
#include "core/interrupt.hpp"

namespace karst {
namespace {

/// Follows the session, and routes input to the controller and the panels.
class VrShell final : Shell {
public:
    /// All must outlive this.
    VrShell(VrMirror& mirror, Session& session, PlayContext& context, PlaySession& play_session)
        : mirror_(mirror),
          session_(session),
          settings_(context.settings),
          loop_(context, play_session, mirror.gpu(), session.pass_options()),
          panels_(game_, vr_player_, settings_, &play_session) {
        if (mirror.window() != nullptr) mirror.window()->set_title(play_session.title());
    }

    bool run() {
        return loop_.run([this] { return turn(); });
    }

private:
    using Page = VrPanels::Page;

    bool turn() {
        if (!session_.poll()) return false;
        if (is_interrupted()) session_.leave();
        if (Input* keyboard = mirror_.keyboard())
            keyboard->dispatch([this](const InputEvent& event) { return handle(event); });
        // The headset may be off for good, and its battery about to go.
        if (std::exchange(focused_, session_.is_focused()) && !focused_) game_.player().remember();
        if (!session_.is_running()) {
            game_.idle(0.05);
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
            return true;
        }
        const Session::FrameTiming timing = session_.begin_frame();
        tracking_ = timing.tracking;
        loop_.wait_for_gpu();
        if (!settings_.vr_adaptive) resolution_ = {};
        const auto target = timing.should_render
                                ? std::optional(session_.acquire(resolution_.scale()))
                                : std::nullopt;
        const auto copy = target && session_.can_mirror() ? mirror_.acquire() : std::nullopt;
        const FrameStats stats = loop_.step(*this, timing.seconds, target, copy);
        if (target) resolution_.note(stats.gpu_seconds, timing.period);
        session_.end_frame();
        if (copy) mirror_.present();
        if (!tracking_.hands[vr_player_.main_side()].trigger)
            loop_.apply_settings(panels_.page() == Page::menu);
        return true;
    }

    /// The mirror window's keys work the console, and whatever takes a single press. As for
    /// Input::dispatch.
    bool handle(const InputEvent& event) {
        if (event.kind == InputEvent::Kind::quit) {
            session_.leave();
        } else if (panels_.page() == Page::console) {
            const bool is_taken = panels_.console().handle(event);
            if (panels_.console().is_done()) act(Action::console);
            return is_taken;
        } else if (event.kind == InputEvent::Kind::press &&
                   event.control.device == Control::Device::key) {
            for (const Action action : actions_of(settings_.bindings, event.control)) act(action);
        }
        return true;
    }

    void act(Action action) {
        if (action == Action::menu)
            panels_.toggle(panels_.page() == Page::none ? Page::menu : panels_.page());
        if (action == Action::design) panels_.toggle(Page::design);
        if (action == Action::console ||
            (action == Action::chat && game_.multiplayer() != nullptr)) {
            panels_.console().open(action == Action::chat);
            panels_.toggle(Page::console);
        }
        loop_.act(action);
        if (mirror_.window() != nullptr) Window::set_typing(panels_.page() == Page::console);
    }

    const Image& reload_ui() override {
        panels_.renew();
        return panels_.atlas();
    }

    std::vector<MeshChange> advance(double seconds) override {
        const VrPanels::Outcome outcome = panels_.update(tracking_, seconds, loop_.overlay());
        using Freedom = VrPlayerController::Freedom;
        const Freedom freedom = panels_.page() == Page::menu ? Freedom::none
                                : outcome.is_pointed_at      ? Freedom::no_tools
                                                             : Freedom::all;
        std::vector<MeshChange> changes = vr_player_.advance(tracking_, seconds, freedom);
        if (outcome.action) act(*outcome.action);
        if (vr_player_.wants_menu()) act(Action::menu);
        if (outcome.quits) session_.leave();
        if (vr_player_.has_edited() || outcome.ticks)
            session_.controllers().buzz(vr_player_.main_side(),
                                        vr_player_.has_edited() ? 0.6F : 0.2F,
                                        vr_player_.has_edited() ? 0.04 : 0.01);
        return changes;
    }

    void vibrate(float strength, double seconds) override {
        if (session_.is_focused())
            session_.controllers().buzz(1 - vr_player_.main_side(), strength, seconds);
    }

    Frame compose(const Target& /*target*/, double /*seconds*/) override {
        Frame frame = vr_player_.frame();
        frame.reach = std::min(
            frame.reach, std::max(frame.reach * resolution_.reach(), Settings::view_range.low));
        panels_.add_to(frame);
        return frame;
    }

    VrMirror& mirror_;
    Session& session_;
    Settings& settings_;
    PlayLoop loop_;
    Game& game_ = loop_.game();
    VrPlayerController vr_player_{game_, settings_};
    VrPanels panels_;
    DynamicResolution resolution_;
    Tracking tracking_;
    bool focused_ = false;
};

}  // namespace

void play_in_vr(const Runtime& runtime, PlaySession& play_session, const Settings& settings,
                const Path& settings_file) {
    VrMirror mirror(runtime,
                    settings.vr_mirror ? std::optional(play_session.title()) : std::nullopt);
    Session session(runtime, mirror.gpu());
    for (PlayContext context(settings, settings_file);
         VrShell(mirror, session, context, play_session).run();)
        play_session.move();
}

}  // namespace karst
