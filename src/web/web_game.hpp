#pragma once
#include "app/photo_mode.hpp"
#include "app/screen_player_controller.hpp"
#include "app/vr/vr_shell.hpp"
#include "web/page_canvas.hpp"

namespace karst {

/// What the page knows at the start of an animation frame.
struct PageFrame {
    double seconds = 0;        ///< Since the one before.
    double period = 1.0 / 60;  ///< Seconds that one should take.
    GlTarget target;
    bool steers = true, is_paused = false;
    std::optional<Tracking> tracking;  ///< In a headset.
};

/// What a frame leaves for the page to do and show.
struct PageNews {
    struct Buzz {
        int side;  ///< As in `Tracking::hands`, or -1 for a gamepad or phone.
        float strength;
        double seconds;
    };

    double compiled =
        1;              ///< The part of the shaders that is ready. Nothing is drawn before all are.
    double loaded = 1;  ///< The part of the chunks round the player that is in view.
    std::vector<Action> actions;  ///< That the player asked for, since the page has its own menus.
    std::vector<Buzz> buzzes;
    bool leaves_vr = false;
    bool has_new_materials = false;
    double scale = 1;  ///< Of each side of the picture, from now on.
    FrameStats stats;
};

/// A world being played in a browser: the shell of the page itself, which hands over to a VrShell
/// while a headset is on. It calls no browser API, so it can be tested natively.
class WebGame final : Shell, VrDevice {
public:
    /// All must outlive this. `context` must have `canvas` for its display. `multiplayer` is null
    /// unless the world is shared.
    WebGame(World& world, MultiplayerSession* multiplayer, PlayContext& context,
            PageCanvas& canvas);

    /// The canvas must have a renderer. A slice of the world's jobs must follow, once the page has
    /// shown the frame.
    [[nodiscard]] PageNews frame(const PageFrame& page);
    /// Between frames that are late, with 0 seconds, and in place of those that have stopped.
    void idle(double seconds);
    /// Has the player's place and all edits written soon, as the page may be about to close.
    void save_soon();

    /// Starts it if it is not on. The page has its panel.
    PhotoMode& photo_mode() { return photo_ ? *photo_ : photo_.emplace(game_, settings_.fov); }
    void leave_photo_mode() { photo_.reset(); }
    /// Of the last frame on the page.
    [[nodiscard]] Extent extent() const { return extent_; }

    [[nodiscard]] Input& input() { return input_; }
    [[nodiscard]] PlayLoop& loop() { return loop_; }
    [[nodiscard]] Game& game() { return game_; }

private:
    bool handle(const InputEvent& event);
    void follow_headset(bool is_on);

    const Image* reload_ui() override;
    std::vector<MeshChange> advance(double seconds) override {
        if (photo_) photo_->fly(input_, settings_, seconds);
        return player_.advance(seconds, page_.steers, page_.is_paused);
    }
    void vibrate(float strength, double seconds) override {
        news_.buzzes.push_back({-1, strength, seconds});
    }
    Frame compose(Extent extent, double seconds) override;
    void buzz(std::size_t side, float strength, double seconds) override {
        news_.buzzes.push_back({static_cast<int>(side), strength, seconds});
    }
    void leave() override { news_.leaves_vr = true; }

    World& world_;
    Settings& settings_;
    PageCanvas& canvas_;
    PlayLoop loop_;
    Game& game_ = loop_.game();
    Input input_;
    ScreenPlayerController player_{game_, input_, settings_};
    std::optional<VrShell> vr_;
    std::optional<PhotoMode> photo_;
    Extent extent_{1, 1};
    DynamicResolution resolution_;
    PageFrame page_;
    PageNews news_;
};

}  // namespace karst
