#pragma once
#include "app/play_session.hpp"
#include "app/screenshots.hpp"
#include "app/ui/hud.hpp"
#include "desktop/speakers.hpp"
#include "view/quality.hpp"

namespace karst {

/// What lasts from one world to the next, on any platform.
struct PlayContext {
    PlayContext(const Settings& as_stored, Path file)
        : settings(as_stored), stored(as_stored), settings_file(std::move(file)) {}

    Settings settings, stored;  ///< As they are, and as the file has them.
    Path settings_file;
    Speakers speakers;
};

/// What differs between a window and a headset. PlayLoop calls these, in this order, in each step.
class Shell {
public:
    /// Rebuilds the UI for the world's materials, and returns its texture.
    virtual const Image& reload_ui() = 0;
    /// Advances the game by the player's input, and returns what that returns.
    virtual std::vector<MeshChange> advance(double seconds) = 0;
    /// `strength` is 0 to 1.
    virtual void vibrate(float strength, double seconds) = 0;
    /// The game's frame from this platform's cameras, with its UI.
    virtual Frame compose(const Target& target, double seconds) = 0;

protected:
    ~Shell() = default;
};

/// The body of the game loop, for one world. A shell owns the loop itself, since only it knows when
/// the display wants a frame, and calls `step` once for each.
class PlayLoop {
public:
    /// After a longer stall the game resumes where it was, and does not leap.
    static constexpr double longest_frame_seconds = 0.25;

    /// The references must outlive this. `options` are those of the shell's targets.
    PlayLoop(PlayContext& context, PlaySession& play_session, const Gpu& gpu, PassOptions options);

    /// Call it before reading input, which keeps the wait for the GPU out of the input's delay.
    void wait_for_gpu() const { renderer_.wait_for_turn(); }
    /// Does what one press does, if it is the same on every platform.
    void act(Action action);
    /// Advances by `seconds`, and draws into `target` if there is one, with a copy in any `mirror`.
    FrameStats step(Shell& shell, double seconds, const std::optional<Target>& target,
                    const std::optional<Target>& mirror = {});
    /// Brings the game and the file into line with the settings. Not while a slider is being
    /// dragged.
    void apply_settings(bool is_in_menu);

    /// Runs `turn` until it returns false, or the play session is to move to another world, and
    /// returns whether it is. Unless so it saves, even after a failure, since a dead GPU or runtime
    /// may never let the rest be taken down.
    bool run(const std::function<bool()>& turn);

    [[nodiscard]] Game& game() { return game_; }
    /// Null unless the player has asked for it.
    [[nodiscard]] const Overlay* overlay() const { return shows_overlay_ ? &overlay_ : nullptr; }

private:
    [[nodiscard]] const Quality& quality() const {
        return qualities[is_vr_ && context_.settings.vr_standalone ? 1 : 0];
    }
    [[nodiscard]] double wanted_view() const {
        return std::min(context_.settings.view, quality().view);
    }
    void store_settings();

    PlayContext& context_;
    PlaySession& play_session_;
    bool is_vr_;
    double view_ = wanted_view(), detail_ = quality().detail;  ///< As last applied.
    Renderer renderer_;
    Game game_;
    Overlay overlay_;
    Screenshots screenshots_{play_session_.world().jobs()};
    bool has_ui_ = false, shows_overlay_ = false, wants_screenshot_ = false;
};

}  // namespace karst
