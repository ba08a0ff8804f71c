// The desktop shell: a window, with keyboard, mouse and gamepad.
#include "native/desktop_play.hpp"

#include <SDL_scancode.h>
#include <utility>
#include "app/photo_mode.hpp"
#include "app/play_loop.hpp"
#include "app/screen_player_controller.hpp"
#include "app/ui/console_panel.hpp"
#include "app/ui/design_panel.hpp"
#include "app/ui/map_panel.hpp"
#include "app/ui/menu.hpp"
#include "app/ui/palette.hpp"
#include "core/interrupt.hpp"
#include "desktop/displays.hpp"
#include "desktop/sdl_input.hpp"
#include "desktop/sdl_microphone.hpp"
#include "desktop/speakers.hpp"
#include "native/friends_menu.hpp"
#include "native/play_worlds.hpp"
#include "native/worlds_page.hpp"

namespace karst {
namespace {

/// What lasts from one world to the next.
struct Desktop {
    Desktop(const std::string& title, std::optional<Backend> backend)
        : display(WindowDisplay::open(title, backend)) {}

    std::unique_ptr<WindowDisplay> display;
    Window& window = display->window;
    SdlInput input;
    Speakers speakers;
    SdlMicrophone microphone;
    bool is_full_screen = false;  ///< As last applied.
    bool is_quitting = false;
};

/// Routes input to the game, the menu or the console.
class DesktopShell final : Shell {
public:
    /// All must outlive this.
    DesktopShell(Desktop& desktop, Settings& settings, PlaySession& play_session, PlayLoop& loop)
        : desktop_(desktop), settings_(settings), play_session_(play_session), loop_(loop) {
        desktop.window.set_title(play_session.title());
        enter(std::exchange(play_session.starts_with_list, false) ? Mode::worlds
              : play_session.server() != nullptr                  ? Mode::menu
                                                                  : Mode::playing);
    }

    bool run() {
        return play_session_.play(loop_, "Esc opens the menu, which lists the controls",
                                  [this] { return turn(); });
    }

private:
    enum class Mode : std::uint8_t {
        playing,
        free_cursor,
        menu,
        console,
        design,
        photo,
        palette,
        map,
        worlds
    };

    bool turn() {
        loop_.wait_for_gpu();
        const std::optional<Extent> target = desktop_.display->acquire(settings_.vsync);
        const double seconds = std::exchange(since_last_, {}).seconds();
        input_.dispatch([this](const InputEvent& event) { return handle(event); });
        if (target) {
            // A rate past this is worth less than the effects that it would cost.
            loop_.set_period(1.0 / std::min(desktop_.window.refresh_rate(), 120));
            loop_.step(*this, seconds, target);
            desktop_.display->present();
        } else {
            game_.voice().is_pushing = false;
            loop_.idle(seconds);
            std::this_thread::sleep_for(std::chrono::milliseconds(15));
        }
        if (settings_.full_screen != desktop_.is_full_screen)
            desktop_.window.set_full_screen(desktop_.is_full_screen = settings_.full_screen);
        if (!input_.is_down({Control::Device::mouse, 1})) loop_.apply_settings(mode_ == Mode::menu);
        return !desktop_.is_quitting && !is_interrupted();
    }

    /// One of those that have text fields.
    [[nodiscard]] bool is_on_page() const { return mode_ >= Mode::palette; }
    [[nodiscard]] bool is_pointing() const {
        return mode_ == Mode::menu || mode_ == Mode::design || mode_ == Mode::photo || is_on_page();
    }
    [[nodiscard]] bool is_typing_on_page() const {
        return mode_ == Mode::palette || (is_on_page() && panels_ && ImGui::GetIO().WantTextInput);
    }

    void enter(Mode mode) {
        mode_ = mode;
        player_.release();
        Window::capture_cursor(mode == Mode::playing);
        Window::set_typing(mode == Mode::console || is_on_page());
        typing_ = {};
        if (mode == Mode::palette) palette_ = Palette(true);
        mode == Mode::photo ? void(photo_.emplace(game_, settings_.fov)) : photo_.reset();
        if (mode == Mode::map) map_.emplace(game_, true);
        if (mode == Mode::worlds)
            worlds_ ? worlds_->refresh() : void(worlds_.emplace(play_session_));
    }

    /// As for Input::dispatch.
    bool handle(const InputEvent& event) {
        using Kind = InputEvent::Kind;
        if (event.kind == Kind::quit) {
            desktop_.is_quitting = true;
        } else if (event.kind == Kind::motion) {
            if (mode_ == Mode::playing) turn_by_mouse(game_.player(), settings_, event.motion);
            if (photo_ && is_dragging_) photo_->turn(event.motion, settings_);
        } else if (mode_ == Mode::console && !is_screenshot_key(event)) {
            const bool is_taken = console_.handle(event);
            if (console_.is_done()) enter(Mode::playing);
            return is_taken;
        } else if (is_typing_on_page() && !is_screenshot_key(event) &&
                   (event.kind == Kind::text || event.control.device == Control::Device::key)) {
            if (event.kind == Kind::text || event.control != control_named("Escape"))
                return typing_.handle(event);
            enter(Mode::playing);
        } else if (event.kind == Kind::press) {
            press(event.control);
        }
        return true;
    }

    /// A function key types nothing, so it can take a picture of the console.
    [[nodiscard]] bool is_screenshot_key(const InputEvent& event) const {
        return event.kind == InputEvent::Kind::press && event.control.code >= SDL_SCANCODE_F1 &&
               event.control.code <= SDL_SCANCODE_F12 &&
               actions_of(settings_.bindings, event.control) == std::vector{Action::screenshot};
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
        if (const Mode page = action == Action::map ? Mode::map : Mode::palette;
            (action == Action::map || action == Action::palette) &&
            (mode_ == page || !is_pointing())) {
            loop_.act(action);
            return enter(mode_ == page ? Mode::playing : page);
        }
        if (action == Action::design && mode_ != Mode::menu && !is_on_page())
            return enter(mode_ == Mode::design ? Mode::playing : Mode::design);
        if (action == Action::photo_mode && (photo_ || !is_pointing()))
            return enter(photo_ ? Mode::playing : Mode::photo);
        if (action == Action::screenshot && photo_) return loop_.photograph(photo_->size(extent_));
        if (action == Action::full_screen) settings_.full_screen = !settings_.full_screen;
        if (is_pointing() && action != Action::screenshot) return;
        if (action == Action::cursor)
            return enter(mode_ == Mode::playing ? Mode::free_cursor : Mode::playing);
        if (action == Action::console || action == Action::chat) {
            console_.open(action == Action::chat);
            if (action == Action::console || game_.multiplayer() != nullptr) enter(Mode::console);
        }
        player_.note(action);
        loop_.act(action);
    }

    const Image* reload_ui() override {
        panels_.reset();
        return &panels_
                    .emplace(game_.world().materials(),
                             std::clamp(desktop_.window.size().y / 720, 0.8F, 3.F))
                    .atlas();
    }

    std::vector<MeshChange> advance(double seconds) override {
        console_.advance();
        if (worlds_) worlds_->advance();
        if (photo_) photo_->fly(input_, settings_, seconds);
        return player_.advance(
            seconds, mode_ == Mode::playing || mode_ == Mode::free_cursor,
            mode_ == Mode::menu || mode_ == Mode::worlds || mode_ == Mode::photo);
    }

    const Image* take_changed_atlas() override { return panels_.value().take_changed_atlas(); }

    /// Returns false once it is to close.
    bool draw_page(Panels& panels) {
        return mode_ == Mode::palette ? palette_.draw(game_, panels)
               : mode_ == Mode::map   ? map_.value().draw(panels)
                                      : worlds_.value().draw(panels);
    }

    void draw_photo_panel(PhotoMode& photo) {
        const PhotoMode::Choice choice = photo.draw_panel(extent_);
        draw_messages(game_, false);
        is_dragging_ = ImGui::IsAnyMouseDown() && !ImGui::GetIO().WantCaptureMouse;
        if (choice == PhotoMode::Choice::take) loop_.photograph(photo.size(extent_));
        if (choice == PhotoMode::Choice::leave) enter(Mode::playing);
    }

    void vibrate(float strength, double seconds) override { SdlInput::rumble(strength, seconds); }

    Frame compose(Extent extent, double seconds) override {
        extent_ = extent;
        Frame frame = photo_ ? photo_->frame(extent)
                             : player_.frame(1.0 * extent.width / extent.height, seconds);
        // The press that made a binding must not work the menu as well.
        if (just_bound_ && !input_.is_down(*just_bound_)) just_bound_.reset();
        Panels::begin(
            desktop_.window.size(), seconds, is_pointing() && !just_bound_ ? &input_ : nullptr,
            is_on_page() ? typing_.take(ImGui::GetIO().WantTextInput) : console_.take_keystrokes());
        if (photo_) {
            draw_photo_panel(*photo_);
        } else if (!is_on_page()) {
            draw_hud(game_, *panels_, settings_, mode_ == Mode::console);
        } else if (!draw_page(*panels_)) {
            enter(Mode::playing);
        }
        if (mode_ == Mode::design) draw_design_panel(game_);
        if (loop_.overlay() != nullptr && mode_ != Mode::console) loop_.overlay()->draw(game_);
        if (mode_ == Mode::console) {
            console_.draw();
            if (console_.is_done()) enter(Mode::playing);
        }
        if (mode_ == Mode::menu) {
            const Menu::Choice choice = menu_.draw(settings_, [this] { friends_menu_.draw(); });
            if (choice == Menu::Choice::resume) enter(Mode::playing);
            if (choice == Menu::Choice::worlds) enter(Mode::worlds);
            desktop_.is_quitting = desktop_.is_quitting || choice == Menu::Choice::quit;
        }
        frame.panels = Panels::end();
        return frame;
    }

    Desktop& desktop_;
    Input& input_ = desktop_.input;
    Settings& settings_;
    PlaySession& play_session_;
    PlayLoop& loop_;
    Game& game_ = loop_.game();
    ScreenPlayerController player_{game_, input_, settings_};
    std::optional<Panels> panels_;
    Menu menu_;
    FriendsMenu friends_menu_{play_session_, game_, settings_};
    ConsolePanel console_{game_.console()};
    Palette palette_{true};
    std::optional<MapPanel> map_;
    std::optional<WorldsPage> worlds_;
    std::optional<PhotoMode> photo_;
    Extent extent_{1, 1};  ///< Of the last frame.
    Typing typing_;
    Mode mode_ = Mode::playing;
    std::optional<Control> just_bound_;
    Stopwatch since_last_;
    bool is_dragging_ = false;
};

class DesktopPlatform final : public Platform {
public:
    /// All must outlive this.
    DesktopPlatform(Desktop& desktop, PlayContext& context, PlaySession& play_session)
        : desktop_(desktop), context_(context), play_session_(play_session) {}

    bool play(PlayLoop& loop) override {
        return DesktopShell(desktop_, context_.settings, play_session_, loop).run();
    }

    void show(LoadingScreen& screen) override {
        constexpr double fov = 60;
        const Stopwatch turn;
        context_.renderer->wait_for_turn();
        desktop_.input.dispatch([this](const InputEvent& event) {
            desktop_.is_quitting = desktop_.is_quitting || event.kind == InputEvent::Kind::quit;
            return true;
        });
        WindowDisplay& display = *desktop_.display;
        if (const std::optional<Extent> extent = display.acquire(context_.settings.vsync)) {
            display.draw(
                screen.frame({Camera::looking({}, {}, fov, 1.0 * extent->width / extent->height)}));
            display.present();
        }
        // With no vertical sync, or no image, it would take a core from the loading.
        std::this_thread::sleep_for(std::chrono::duration<double>(0.01 - turn.seconds()));
    }

private:
    Desktop& desktop_;
    PlayContext& context_;
    PlaySession& play_session_;
};

}  // namespace

void play(PlaySession& play_session, const Settings& settings, const Path& settings_file,
          std::optional<Backend> backend) {
    Desktop desktop(play_session.title(), backend);
    PlayContext context(settings, settings_file, desktop.speakers, desktop.microphone,
                        *desktop.display);
    DesktopPlatform platform(desktop, context, play_session);
    play_worlds(platform, context, play_session, false);
}

}  // namespace karst
