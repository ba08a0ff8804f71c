#pragma once
#include <utility>
#include "app/designer.hpp"
#include "app/effects/ambience.hpp"
#include "app/effects/hunt_presenter.hpp"
#include "app/hints.hpp"
#include "app/social.hpp"
#include "app/toolbelt.hpp"
#include "game/chart.hpp"
#include "game/console.hpp"
#include "scene/scene.hpp"

namespace karst {

/// A world being played, whatever it is shown on and steered with. It owns the game's systems,
/// steps them in order, and gathers a Frame from them. Neither step loads terrain or waits. For the
/// main thread.
class Game {
public:
    /// `world` must outlive this, and so must `multiplayer`, which a shared world has. With a
    /// designer, the world follows its recipe.
    Game(World& world, const SceneOptions& options, std::optional<Designer> designer = {},
         MultiplayerSession* multiplayer = nullptr);
    /// Leaves the player's position with the world, to be saved.
    ~Game() { player_.remember(); }
    Game(const Game&) = delete;
    Game& operator=(const Game&) = delete;

    /// Does what one press of an action does. Those that concern the window are not its business.
    void act(Action action);
    /// Before each advance, for a player whose head and hands are tracked.
    void track(const Pose& head, const std::array<std::optional<Pose>, 2>& hands) {
        tracked_ = Presence{{}, head, hands};
    }
    /// When they no longer are.
    void stop_tracking();
    /// Moves time on. Returns the meshes that have changed. In a shared world a pause stops only
    /// this player.
    [[nodiscard]] std::vector<MeshChange> advance(const Movement& movement, double seconds,
                                                  bool paused = false);
    /// In place of that while nothing is drawn: keeps up with the friends.
    void idle(double seconds) { social_.receive(seconds); }

    /// With an `hour` it is for a photograph: the light is that hour's, and the eye is used to it.
    [[nodiscard]] Frame frame(std::vector<Camera> cameras, std::optional<double> hour = {});
    [[nodiscard]] Frame frame(double fov, double aspect) {
        return frame({Camera::looking(player_.eye(), player_.look, fov, aspect)});
    }
    /// A console command, from the next advance on. Its answer is announced.
    void run(std::string command) { errands_.run(std::move(command)); }

    void set_view(double metres);
    /// Gives the world other terrain, and keeps the player's edits. A worker calls `read` and
    /// rebases them, and a poll of the reply then makes the change. If that throws, all stays as it
    /// was.
    [[nodiscard]] Reply change_recipe(std::function<Recipe()> read);
    /// Whether the materials have changed since the last call.
    [[nodiscard]] bool take_new_materials() {
        const std::size_t count = world().materials().size();
        return std::exchange(materials_shown_, count) != count;
    }
    /// The part of the chunks next to the player that the scene has handed out, from 0 to 1. Once
    /// it is 1, it stays so.
    [[nodiscard]] double loaded() const { return loaded_; }
    [[nodiscard]] bool shows_wireframe() const { return wireframe_; }
    [[nodiscard]] bool is_culling_frozen() const { return freeze_culling_; }

    [[nodiscard]] World& world() const { return console_.world(); }
    [[nodiscard]] MultiplayerSession* multiplayer() const { return console_.multiplayer(); }
    [[nodiscard]] Console& console() { return console_; }
    [[nodiscard]] Player& player() { return player_; }
    [[nodiscard]] Scene& scene() { return scene_; }
    [[nodiscard]] Toolbelt& tools() { return tools_; }
    [[nodiscard]] const Toolbelt& tools() const { return tools_; }
    [[nodiscard]] Chart& chart() { return chart_; }
    /// As the map opens: round the player, and cut away if they are underground.
    [[nodiscard]] MapView map_view() const;
    [[nodiscard]] const Hints& hints() const { return hints_; }
    [[nodiscard]] Messages& messages() { return messages_; }
    [[nodiscard]] Social& social() { return social_; }
    [[nodiscard]] VoiceChat& voice() { return social_.voice(); }
    [[nodiscard]] Soundscape& sounds() { return sounds_; }
    [[nodiscard]] const HuntPresenter& hunt() const { return *hunt_; }
    [[nodiscard]] Designer* designer() { return designer_ ? &*designer_ : nullptr; }

private:
    void adopt(RecipeChange change);
    [[nodiscard]] Pose lantern_hook() const;
    [[nodiscard]] bool is_underground() const {
        return !world().recipe().atmosphere.sky || effects_.daylight() < 0.1;
    }

    Console console_;
    Player& player_ = console_.player();
    Scene scene_;
    std::optional<Designer> designer_;
    Messages messages_;
    Effects effects_{world()};
    Ambience ambience_{world()};
    Soundscape sounds_{world()};
    Toolbelt tools_{console_, effects_, sounds_, messages_};
    Chart chart_{world()};
    Hints hints_;
    Errands errands_{console_, messages_};
    Social social_{world(), multiplayer(), effects_, sounds_, messages_};
    std::unique_ptr<HuntPresenter> hunt_ = std::make_unique<HuntPresenter>(world());

    std::optional<Presence> tracked_;
    std::size_t score_ =
        world().simulation().finds().size();  ///< A headset has no HUD, and is told when it rises.
    std::size_t materials_shown_ =
        world().materials().size();  ///< 0 once a recipe has replaced them.
    bool lamp_ = world().recipe().atmosphere.lamp, wireframe_ = false, freeze_culling_ = false;
    std::vector<Camera> frozen_;
    bool frozen_in_the_open_ = false;
    double loaded_ = 0;
    double clock_ = 0, next_remember_ = 0, next_poll_ = 0,
           next_prefetch_ = 0;  ///< Seconds of play.
    ChunkBox prefetched_;
    /// Lives while a worker rebases the edits, whose work flowing liquids would make stale.
    std::weak_ptr<void> recipe_change_;
};

}  // namespace karst
