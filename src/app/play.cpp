#include "app/play.hpp"

#include <SDL_scancode.h>

#include <thread>

#include "app/console_panel.hpp"
#include "app/design_panel.hpp"
#include "app/hud.hpp"
#include "app/menu.hpp"
#include "app/screenshots.hpp"
#include "app/settings_file.hpp"
#include "app/steering.hpp"
#include "core/interrupt.hpp"
#include "core/stopwatch.hpp"
#include "desktop/speakers.hpp"
#include "desktop/swapchain.hpp"
#include "desktop/window.hpp"

namespace karst {
namespace {

/// What lasts from one world to the next.
struct Desk {
    Desk(const std::string& title, Settings stored, const Path& settings_file)
        : settings(std::move(stored)), file(settings_file, settings), window(title) {}

    Settings settings;
    SettingsFile file;
    Window window;
    Input input;
    Speakers speakers;
    Gpu gpu{window.gpu_options()};
    Swapchain swapchain{gpu};
    bool is_full_screen = false;  ///< As last applied.
};

/// A game in the window: routes input to the game, the menu or the console, and draws frames.
class DesktopPlay {
public:
    /// Both must outlive this.
    DesktopPlay(Desk& desk, Outing& outing)
        : desk_(desk),
          outing_(outing),
          renderer_(desk.gpu, outing.world().materials(),
                    {.format = swapchain_.format(),
                     .samples = static_cast<std::uint32_t>(settings_.msaa)}),
          game_(outing.world(), {.view = settings_.view, .mesh_bytes = 3 * voxel_budget(settings_)},
                outing.designer(), outing.company()) {
        make_panels();
        window_.set_title(outing.title());
        game_.announce(outing.news().empty() ? "Esc opens the menu, which lists the controls"
                                             : outing.news());
        enter(outing.server() != nullptr ? Mode::menu : Mode::playing);
    }

    /// Returns false once the player has quit, and true when the outing is to move.
    bool run() {
        for (Stopwatch since_last;
             !quitting_ && !is_interrupted() && !outing_.is_ready_to_move();) {
            renderer_.wait_for_turn();
            const std::optional<Target> target =
                swapchain_.acquire(window_.pixels(), settings_.vsync);
            const double seconds = std::exchange(since_last, {}).seconds();
            for (const InputEvent& event : input_.poll()) handle(event);
            if (target) {
                draw(*target, seconds);
            } else {
                game_.idle(seconds);
                std::this_thread::sleep_for(std::chrono::milliseconds(15));
            }
            apply_settings();
        }
        desk_.file.store(settings_, game_);
        return !quitting_ && !is_interrupted();
    }

private:
    enum class Mode : std::uint8_t { playing, free_cursor, menu, console, design };

    void make_panels() {
        panels_.reset();
        panels_ = std::make_unique<Panels>(game_.world().materials(),
                                           std::clamp(window_.size().y / 720, 0.8F, 3.F));
        renderer_.set_panel_atlas(panels_->atlas());
    }

    [[nodiscard]] bool is_pointing() const { return mode_ == Mode::menu || mode_ == Mode::design; }

    void enter(Mode mode) {
        mode_ = mode;
        repeating_.reset();
        game_.release();
        Window::capture_cursor(mode == Mode::playing);
        Window::set_typing(mode == Mode::console);
    }

    void handle(const InputEvent& event) {
        using Kind = InputEvent::Kind;
        if (event.kind == Kind::quit) {
            quitting_ = true;
        } else if (event.kind == Kind::motion) {
            if (mode_ == Mode::playing) turn_by_mouse(game_.player(), settings_, event.motion);
        } else if (mode_ == Mode::console) {
            if (event.control == Control{Control::Device::key, SDL_SCANCODE_ESCAPE})
                return enter(Mode::playing);
            console_panel_.handle(event, input_, game_.console());
            if (console_panel_.is_done()) enter(Mode::playing);
        } else if (event.kind == Kind::press) {
            press(event.control);
        }
    }

    void press(Control control) {
        if (mode_ == Mode::menu && menu_.is_listening()) {
            just_bound_ = control;
            return menu_.bind(settings_, control);
        }
        if (mode_ == Mode::free_cursor && control.device == Control::Device::mouse)
            return enter(Mode::playing);
        for (const Action action : actions_of(settings_.bindings, control)) act(action);
    }

    void act(Action action) {
        if (action == Action::menu) return enter(is_pointing() ? Mode::playing : Mode::menu);
        if (action == Action::design && mode_ != Mode::menu)
            return enter(mode_ == Mode::design ? Mode::playing : Mode::design);
        if (action == Action::full_screen) settings_.full_screen = !settings_.full_screen;
        if (action == Action::screenshot) wants_screenshot_ = true;
        if (is_pointing()) return;
        switch (action) {
            case Action::cursor:
                return enter(mode_ == Mode::playing ? Mode::free_cursor : Mode::playing);
            case Action::chat:
                if (game_.company() == nullptr) break;
                [[fallthrough]];
            case Action::console:
                console_panel_.open(action == Action::chat);
                return enter(Mode::console);
            case Action::overlay: shows_overlay_ = !shows_overlay_; break;
            case Action::dig:
            case Action::place: repeating_ = action; [[fallthrough]];
            default: game_.act(action);
        }
    }

    void advance(double seconds) {
        const bool steers = mode_ == Mode::playing || mode_ == Mode::free_cursor;
        if (repeating_ && !is_held(input_, settings_.bindings, *repeating_)) {
            repeating_.reset();
            game_.release();
        }
        if (repeating_) game_.hold(*repeating_);
        const Movement movement =
            steers ? steer(game_.player(), input_, settings_, seconds) : Movement{};
        renderer_.apply(game_.advance(movement, seconds, mode_ == Mode::menu));
        desk_.speakers.play(game_.sounds().listener(), settings_.volume,
                            game_.sounds().take_cues());
        if (const auto& buzz = game_.hunt().buzz()) Input::rumble(buzz->strength, buzz->seconds);
        if (game_.take_new_materials()) {
            renderer_.set_materials(game_.world().materials());
            make_panels();
        }
        if (auto news = screenshots_.take_news()) game_.announce(*std::move(news));
    }

    const ImDrawData* draw_panels(double seconds) {
        // The press that made a binding must not work the menu as well.
        if (just_bound_ && !input_.is_down(*just_bound_)) just_bound_.reset();
        Panels::begin(window_.size(), seconds, is_pointing() && !just_bound_ ? &input_ : nullptr);
        draw_hud(game_, *panels_, mode_ == Mode::console);
        if (mode_ == Mode::design) draw_design_panel(game_);
        if (shows_overlay_ && mode_ != Mode::console) overlay_.draw(game_);
        if (mode_ == Mode::console) console_panel_.draw();
        if (mode_ == Mode::menu) {
            const Menu::Choice choice = menu_.draw(settings_, outing_);
            if (choice == Menu::Choice::resume) enter(Mode::playing);
            quitting_ = quitting_ || choice == Menu::Choice::quit;
        }
        return Panels::end();
    }

    void draw(const Target& target, double seconds) {
        const Stopwatch engine;
        advance(std::min(seconds, Game::longest_frame_seconds));
        Frame frame = game_.frame(settings_.fov, 1.0 * target.extent.width / target.extent.height);
        if (settings_.depth_of_field) frame.focus = game_.refocus(seconds);
        frame.panels = draw_panels(seconds);
        const FrameStats stats = renderer_.draw(frame, target);
        overlay_.record(seconds, engine.seconds(), stats);
        swapchain_.present();
        if (std::exchange(wants_screenshot_, false)) {
            frame.panels = nullptr;
            frame.highlight.reset();
            frame.brush.reset();
            screenshots_.save(renderer_.photograph(frame, target.extent));
        }
    }

    void apply_settings() {
        if (settings_.full_screen != desk_.is_full_screen)
            window_.set_full_screen(desk_.is_full_screen = settings_.full_screen);
        // Not while a slider is being dragged.
        if (input_.is_down({Control::Device::mouse, 1})) return;
        if (settings_.view != view_) game_.set_view(view_ = settings_.view);
        if (mode_ != Mode::menu) desk_.file.store(settings_, game_);
    }

    Desk& desk_;
    Outing& outing_;
    Settings& settings_ = desk_.settings;
    Window& window_ = desk_.window;
    Input& input_ = desk_.input;
    Swapchain& swapchain_ = desk_.swapchain;
    double view_ = settings_.view;  ///< As last applied.
    Renderer renderer_;
    std::unique_ptr<Panels> panels_;
    Game game_;
    Menu menu_;
    ConsolePanel console_panel_;
    Overlay overlay_;
    Screenshots screenshots_;

    Mode mode_ = Mode::playing;
    std::optional<Action> repeating_;
    std::optional<Control> just_bound_;
    bool quitting_ = false, wants_screenshot_ = false, shows_overlay_ = false;
};

}  // namespace

void play(Outing& outing, Settings settings, const Path& settings_file) {
    for (Desk desk(outing.title(), std::move(settings), settings_file);
         DesktopPlay(desk, outing).run();)
        outing.move();
}

}  // namespace karst
