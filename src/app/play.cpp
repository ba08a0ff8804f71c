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
#include "desktop/swapchain.hpp"
#include "desktop/window.hpp"

namespace karst {
namespace {

/// The game in a window: routes input to the game, the menu or the console, and draws frames.
class DesktopPlay {
public:
    DesktopPlay(World& world, const std::string& title, Settings settings, Path settings_file,
                std::optional<Designer> designer)
        : settings_(std::move(settings)),
          file_(std::move(settings_file), settings_),
          view_(settings_.view),
          window_(title),
          gpu_(window_.gpu_options()),
          swapchain_(gpu_),
          renderer_(gpu_, world.materials(),
                    {.format = swapchain_.format(),
                     .samples = static_cast<std::uint32_t>(settings_.msaa)}),
          game_(world, {.view = settings_.view, .mesh_bytes = 3 * voxel_budget(settings_)},
                std::move(designer)) {
        make_panels();
        game_.announce("Esc opens the menu, which lists the controls");
        enter(Mode::playing);
    }

    void run() {
        for (Stopwatch since_last; !quitting_ && !is_interrupted();) {
            renderer_.wait_for_turn();
            const std::optional<Target> target =
                swapchain_.acquire(window_.pixels(), settings_.vsync);
            const double seconds = std::exchange(since_last, {}).seconds();
            for (const InputEvent& event : input_.poll()) handle(event);
            if (target) {
                draw(*target, seconds);
            } else {
                std::this_thread::sleep_for(std::chrono::milliseconds(15));
            }
            apply_settings();
        }
        file_.store(settings_, game_);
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
            case Action::console: return enter(Mode::console);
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
        renderer_.apply(game_.advance(movement, mode_ == Mode::menu ? 0 : seconds));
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
        draw_hud(game_, *panels_);
        if (mode_ == Mode::design) draw_design_panel(game_);
        if (shows_overlay_ && mode_ != Mode::console) overlay_.draw(game_);
        if (mode_ == Mode::console) console_panel_.draw();
        if (mode_ == Mode::menu) {
            const Menu::Choice choice = menu_.draw(settings_);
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
            screenshots_.save(std::move(renderer_.snapshot(frame, target.extent).views[0]));
        }
    }

    void apply_settings() {
        if (settings_.full_screen != full_screen_)
            window_.set_full_screen(full_screen_ = settings_.full_screen);
        // Not while a slider is being dragged.
        if (input_.is_down({Control::Device::mouse, 1})) return;
        if (settings_.view != view_) game_.scene().set_view(view_ = settings_.view);
        if (mode_ != Mode::menu) file_.store(settings_, game_);
    }

    Settings settings_;
    SettingsFile file_;
    double view_;  ///< This and the next are as last applied.
    bool full_screen_ = false;

    Window window_;
    Input input_;
    Gpu gpu_;
    Swapchain swapchain_;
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

std::size_t voxel_budget(const Settings& settings) {
    return static_cast<std::size_t>(settings.memory * (1 << 20) / 4);
}

void play(World& world, const std::string& title, Settings settings, const Path& settings_file,
          std::optional<Designer> designer) {
    DesktopPlay(world, title, std::move(settings), settings_file, std::move(designer)).run();
    world.save();
}

}  // namespace karst
