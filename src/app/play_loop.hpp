#pragma once
#include "app/screenshots.hpp"
#include "app/ui/hud.hpp"
#include "input/settings.hpp"
#include "render/display.hpp"
#include "view/quality.hpp"

namespace karst {

/// What lasts from one world to the next, on any platform.
struct PlayContext {
    /// The last three must outlive this.
    PlayContext(const Settings& as_stored, Path file, AudioOutput& output, Microphone& input,
                Display& where)
        : settings(as_stored),
          stored(as_stored),
          settings_file(std::move(file)),
          audio(output),
          microphone(input),
          display(where) {}

    Settings settings, stored;  ///< As they are, and as the file has them.
    Path settings_file;
    AudioOutput& audio;
    Microphone& microphone;
    Display& display;
    /// The display's, once it has made one, with the samples and the shaders that it was asked for.
    Renderer* renderer = nullptr;
    std::pair<std::uint32_t, bool> renderer_kind;
};

/// Among a world's records: a PNG of this size.
inline constexpr const char* picture_record = "player/picture";
inline constexpr Extent picture_extent{128, 72};

/// What differs between a flat screen and a headset. PlayLoop calls these, in this order, in each
/// step.
class Shell {
public:
    /// Rebuilds the UI for the world's materials, and returns the texture of its panels, if it has
    /// any.
    virtual const Image* reload_ui() = 0;
    /// Advances the game by the player's input, and returns what that returns.
    virtual std::vector<MeshChange> advance(double seconds) = 0;
    /// `strength` is 0 to 1.
    virtual void vibrate(float strength, double seconds) = 0;
    /// The game's frame from this platform's cameras, with its UI.
    virtual Frame compose(Extent extent, double seconds) = 0;
    /// The texture of its panels, if composing has changed that.
    virtual const Image* take_changed_atlas() { return nullptr; }

protected:
    ~Shell() = default;
};

/// The body of the game loop, for one world. A platform owns the loop itself, since only it knows
/// when the display wants a frame, and calls `step` once for each.
class PlayLoop {
public:
    /// After a longer stall the game resumes where it was, and does not leap.
    static constexpr double longest_frame_seconds = 0.25;

    struct Options {
        /// As in a headset or a browser: even small edits are meshed by workers, and the setting
        /// `vr_standalone` chooses the quality.
        bool has_tight_budget = false;
        std::optional<Designer> designer;
        MultiplayerSession* multiplayer = nullptr;
    };

    /// The references must outlive this. It finds the player's place and loads the land there, and
    /// does not touch the display. So any thread may make one, or after `finish_photos` destroy it.
    PlayLoop(PlayContext& context, World& world, Options options);
    /// Before all else: takes the last world's renderer over, or has the display make one.
    void show();

    /// Call it before reading input, which keeps the wait for the GPU out of the input's delay.
    void wait_for_gpu() const { context_.renderer->wait_for_turn(); }
    /// Does what one press does, if it is the same on every platform.
    void act(Action action);
    /// Saves the next frame as a picture of this size.
    void photograph(Extent size) { wanted_photo_ = size; }
    [[nodiscard]] bool has_unsaved_photos() const { return screenshots_.is_busy(); }
    /// Takes those that the GPU still has, or finds that it has lost them. It may wait.
    void finish_photos() { screenshots_.finish_fetching(); }
    /// Seconds, of the display. The passes that are shed follow it.
    void set_period(double period) { period_ = period; }
    /// Advances by `seconds`, and draws if the display has an image in hand, of that `extent`.
    FrameStats step(Shell& shell, double seconds, std::optional<Extent> extent);
    /// In place of that while nothing is shown: friends still come and go, speak and hear.
    void idle(double seconds);
    /// Brings the game and the file into line with the settings. Not while a slider is being
    /// dragged.
    void apply_settings(bool is_in_menu);
    void store_settings();

    /// Has the display make a new renderer, and gives that all that is in view, as after a lost
    /// context.
    void renew_renderer();
    /// Keeps a small picture of the view with the world, for the list of worlds. It waits for the
    /// GPU.
    void keep_picture();
    /// Before a step with another shell.
    void forget_ui() { has_ui_ = false; }

    [[nodiscard]] Game& game() { return game_; }
    /// Null unless the player has asked for it.
    [[nodiscard]] const Overlay* overlay() const { return shows_overlay_ ? &overlay_ : nullptr; }

private:
    void exchange_sound(double seconds);
    /// With every pass that the settings allow, and with no marks or panels.
    void save_photo(Frame frame, Extent size, Extent display);
    [[nodiscard]] const Quality& quality() const {
        return qualities[has_tight_budget_ && context_.settings.vr_standalone ? 1 : 0];
    }
    [[nodiscard]] double wanted_view() const {
        return std::min(context_.settings.view, quality().view);
    }
    /// They have no wireframe.
    [[nodiscard]] bool wants_short_shaders() const {
        return quality().has_short_shaders && !game_.shows_wireframe();
    }
    [[nodiscard]] bool has_short_shaders() const { return context_.renderer_kind.second; }
    [[nodiscard]] std::pair<std::uint32_t, bool> wanted_renderer() const {
        return {static_cast<std::uint32_t>(context_.settings.msaa), wants_short_shaders()};
    }

    PlayContext& context_;
    bool has_tight_budget_;
    double view_ = wanted_view(), detail_ = quality().detail;  ///< As last applied.
    Game game_;
    std::size_t views_ = 0;  ///< Of the last frame, which the renderer is made for.
    Overlay overlay_;
    PassShedder shedder_;
    double period_ = 1.0 / 60;
    std::optional<Extent> wanted_photo_;  ///< With no size, it is that of the display.
    /// The world's fingerprint, and how many materials were on offer, when the UI was last made.
    std::pair<std::uint64_t, std::size_t> ui_made_for_;
    Screenshots screenshots_{game_.world().jobs()};
    bool has_ui_ = false, shows_overlay_ = false;
};

}  // namespace karst
