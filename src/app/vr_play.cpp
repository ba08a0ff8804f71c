#include "app/vr_play.hpp"

#include <SDL_scancode.h>

#include <thread>

#include "app/screenshots.hpp"
#include "app/settings_file.hpp"
#include "app/steering.hpp"
#include "app/vr_panels.hpp"
#include "core/interrupt.hpp"
#include "core/stopwatch.hpp"
#include "desktop/speakers.hpp"

#include "app/vr_mirror.hpp"
#include "render/quality.hpp"
#include "xr/session.hpp"

namespace karst {
namespace {

using Page = VrPanels::Page;

/// What lasts from one world to the next.
struct Gear {
    Gear(const Runtime& runtime, const std::string& title, Settings stored,
         const Path& settings_file)
        : settings(std::move(stored)),
          file(settings_file, settings),
          mirror(runtime, settings.vr_mirror ? std::optional(title) : std::nullopt),
          session(runtime, mirror.gpu()) {}

    Settings settings;
    SettingsFile file;
    Speakers speakers;
    VrMirror mirror;
    Session session;
};

/// A game in the headset: follows the session, routes input, and draws frames.
class VrPlay {
public:
    /// Both must outlive this.
    VrPlay(Gear& gear, Outing& outing)
        : gear_(gear),
          outing_(outing),
          renderer_(gear.mirror.gpu(), outing.world().materials(),
                    session_.pass_options(static_cast<std::uint32_t>(settings_.msaa))),
          view_(wanted_view()),
          game_(outing.world(),
                {.view = view_,
                 .detail = quality().detail,
                 .mesh_bytes = 3 * voxel_budget(settings_),
                 .instant_edits = false},
                outing.designer(), outing.company()) {
        renderer_.set_panel_atlas(panels_.atlas());
        if (window_ != nullptr) window_->set_title(outing.title());
        game_.announce(outing.news().empty() ? "Look at your wrist for the palette"
                                             : outing.news());
    }

    /// Returns false once the session is over, and true when the outing is to move. It saves before
    /// anything is taken down, which a dead runtime may never let finish.
    bool run() {
        std::exception_ptr failure;
        bool moves = false;
        try {
            moves = play();
        } catch (...) {
            failure = std::current_exception();
        }
        game_.player().remember();
        gear_.file.store(settings_, game_);
        const bool is_saved = !moves && game_.world().save();
        try {
            if (failure) std::rethrow_exception(failure);
        } catch (const Error& error) {
            if (!is_saved) throw;
            throw Error(error.where(), error.cause() + "; the world is saved", error.remedy());
        }
        return moves;
    }

private:
    bool play() {
        while (session_.poll()) {
            if (outing_.is_ready_to_move()) return true;
            if (is_interrupted()) session_.leave();
            for (const InputEvent& event :
                 keyboard_ != nullptr ? keyboard_->poll() : std::vector<InputEvent>())
                handle(event);
            // The headset may be off for good, and its battery about to go.
            if (std::exchange(focused_, session_.is_focused()) && !focused_)
                game_.player().remember();
            if (session_.is_running()) {
                play_frame();
            } else {
                game_.idle(0.05);
                std::this_thread::sleep_for(std::chrono::milliseconds(50));
            }
        }
        return false;
    }

    [[nodiscard]] const Quality& quality() const {
        return qualities[settings_.vr_standalone ? 1 : 0];
    }
    [[nodiscard]] double wanted_view() const { return std::min(settings_.view, quality().view); }

    /// The mirror window's keys work the console, and whatever takes a single press.
    void handle(const InputEvent& event) {
        const bool escapes = event.control == Control{Control::Device::key, SDL_SCANCODE_ESCAPE};
        if (event.kind == InputEvent::Kind::quit) {
            session_.leave();
        } else if (panels_.page() == Page::console && keyboard_ != nullptr) {
            escapes ? act(Action::console)
                    : panels_.console().handle(event, *keyboard_, game_.console());
        } else if (event.kind == InputEvent::Kind::press &&
                   event.control.device == Control::Device::key) {
            for (const Action action : actions_of(settings_.bindings, event.control)) act(action);
        }
    }

    void act(Action action) {
        switch (action) {
            case Action::menu:
                panels_.toggle(panels_.page() == Page::none ? Page::menu : panels_.page());
                break;
            case Action::design: panels_.toggle(Page::design); break;
            case Action::chat:
                if (game_.company() == nullptr) break;
                [[fallthrough]];
            case Action::console:
                panels_.console().open(action == Action::chat);
                panels_.toggle(Page::console);
                break;
            case Action::overlay: shows_overlay_ = !shows_overlay_; break;
            case Action::screenshot: wants_screenshot_ = true; break;
            default: game_.act(action);
        }
        if (window_ != nullptr) Window::set_typing(panels_.page() == Page::console);
    }

    void advance(const Session::Turn& turn) {
        if (game_.take_new_materials()) {
            renderer_.set_materials(game_.world().materials());
            panels_.renew();
            renderer_.set_panel_atlas(panels_.atlas());
        }
        const double seconds = std::min(turn.seconds, Game::longest_frame_seconds);
        const VrPanels::Outcome outcome =
            panels_.update(turn.tracking, seconds, shows_overlay_ ? &overlay_ : nullptr);
        using Freedom = Pilot::Freedom;
        const Freedom freedom = panels_.page() == Page::menu ? Freedom::none
                                : outcome.is_pointed_at      ? Freedom::no_tools
                                                             : Freedom::all;
        renderer_.apply(pilot_.advance(turn.tracking, seconds, freedom));

        if (outcome.action) act(*outcome.action);
        if (panels_.page() == Page::console && panels_.console().is_done()) act(Action::console);
        if (pilot_.wants_menu()) act(Action::menu);
        if (outcome.quits) session_.leave();
        if (pilot_.has_edited() || outcome.ticks)
            session_.controllers().buzz(pilot_.main_side(), pilot_.has_edited() ? 0.6F : 0.2F,
                                        pilot_.has_edited() ? 0.04 : 0.01);
        if (const auto& buzz = game_.hunt().buzz(); buzz && session_.is_focused())
            session_.controllers().buzz(1 - pilot_.main_side(), buzz->strength, buzz->seconds);
        gear_.speakers.play(game_.sounds().listener(), settings_.volume,
                            game_.sounds().take_cues());
        if (auto news = screenshots_.take_news()) game_.announce(*std::move(news));
        // Not while a slider is being dragged.
        if ((wanted_view() != view_ || quality().detail != detail_) &&
            !turn.tracking.hands[pilot_.main_side()].trigger) {
            game_.scene().set_detail(detail_ = quality().detail);
            game_.set_view(view_ = wanted_view());
        }
        if (panels_.page() != Page::menu) gear_.file.store(settings_, game_);
    }

    void play_frame() {
        const Session::Turn turn = session_.begin_frame();
        renderer_.wait_for_turn();
        const Stopwatch engine;
        advance(turn);
        if (!turn.should_render) return session_.end_frame();

        if (!settings_.vr_adaptive) governor_ = {};
        Frame frame = pilot_.frame();
        frame.reach =
            std::min(frame.reach, std::max(view_ * governor_.reach(), Settings::view_range.low));
        frame.max_triangles = quality().triangles;
        frame.cascades = quality().cascades;
        panels_.add_to(frame);
        const Target target = session_.acquire(governor_.scale());
        const std::optional<Target> mirror =
            session_.can_mirror() ? gear_.mirror.acquire() : std::nullopt;
        const FrameStats stats = renderer_.draw(frame, target, mirror);
        overlay_.record(turn.seconds, engine.seconds(), stats);
        governor_.note(stats.gpu_seconds, turn.period);
        session_.end_frame();
        if (mirror) gear_.mirror.present();
        if (std::exchange(wants_screenshot_, false)) {
            frame.panels = nullptr;
            screenshots_.save(renderer_.photograph(frame, target.extent));
        }
    }

    Gear& gear_;
    Outing& outing_;
    Settings& settings_ = gear_.settings;
    Window* window_ = gear_.mirror.window();
    Input* keyboard_ = gear_.mirror.keyboard();
    Session& session_ = gear_.session;
    Renderer renderer_;
    double view_, detail_ = quality().detail;  ///< As last applied.
    Game game_;
    Pilot pilot_{game_, settings_};
    VrPanels panels_{game_, pilot_, settings_, &outing_};
    Governor governor_;
    Overlay overlay_;
    Screenshots screenshots_;
    bool focused_ = false, shows_overlay_ = false, wants_screenshot_ = false;
};

}  // namespace

void play_in_vr(const Runtime& runtime, Outing& outing, Settings settings,
                const Path& settings_file) {
    for (Gear gear(runtime, outing.title(), std::move(settings), settings_file);
         VrPlay(gear, outing).run();)
        outing.move();
}

}  // namespace karst
