#pragma once
#include <utility>

#include "app/avatars.hpp"
#include "app/chatter.hpp"
#include "app/designer.hpp"
#include "app/effects.hpp"
#include "app/hunt_show.hpp"
#include "desktop/controls.hpp"
#include "game/console.hpp"
#include "scene/scene.hpp"

namespace karst {

/// A world being played, whatever it is shown on and steered with. For the main thread.
class Game {
public:
    static constexpr int hotbar_slots = 9;
    /// After a longer stall the game resumes where it was, and does not leap.
    static constexpr double longest_frame_seconds = 0.25;

    /// `world` must outlive this, and so must `company`, which a shared world has. With a designer,
    /// the world follows its recipe.
    Game(World& world, const SceneOptions& options, std::optional<Designer> designer = {},
         Company* company = nullptr);
    /// Leaves the player's place with the world, to be saved.
    ~Game() { player().remember(); }
    Game(const Game&) = delete;
    Game& operator=(const Game&) = delete;

    /// Does what one press of an action does. Those that concern the window are not its business.
    void act(Action action);
    /// Digs or places again and again for as long as that action is held.
    void hold(Action action);
    void release() { player().end_stroke(); }

    /// Moves time on. Returns the meshes that have changed. In a shared world a pause stops only
    /// this player.
    [[nodiscard]] std::vector<MeshChange> advance(const Movement& movement, double seconds,
                                                  bool paused = false);
    /// In place of that while nothing is drawn: keeps up with the friends.
    void idle(double seconds);
    /// Before each advance, for a player whose head and hands are tracked.
    void track(const Pose& head, const std::array<std::optional<Pose>, 2>& hands) {
        tracked_ = Presence{{}, head, hands};
    }
    void set_view(double metres);
    /// Metres to what the player looks at, for depth of field. Once a frame.
    [[nodiscard]] double refocus(double seconds);
    [[nodiscard]] Frame frame(std::vector<Camera> cameras);
    [[nodiscard]] Frame frame(double fov, double aspect) {
        return frame({Camera::looking(player().eye(), player().look, fov, aspect)});
    }
    /// Whether the materials have changed since the last call.
    [[nodiscard]] bool take_new_materials() {
        const std::size_t count = world().materials().size();
        const bool has_more = std::exchange(materials_shown_, count) != count;
        return std::exchange(new_materials_, false) || has_more;
    }

    /// Shows a line to the player for a few seconds.
    void announce(std::string text);
    [[nodiscard]] std::string_view announcement() const {
        return clock_ < announced_until_ ? announcement_ : std::string_view();
    }
    /// Why edits are not reaching the disk; empty while they are.
    [[nodiscard]] const std::string& save_failure() const { return save_failure_; }

    [[nodiscard]] Console& console() { return console_; }
    [[nodiscard]] Player& player() { return *player_; }
    [[nodiscard]] World& world() const { return console_.world(); }
    [[nodiscard]] Company* company() const { return console_.company(); }
    [[nodiscard]] const HuntShow& hunt() const { return *hunt_; }
    [[nodiscard]] const Chatter& chatter() const { return chatter_; }
    [[nodiscard]] Soundscape& sounds() { return sounds_; }
    /// How often this player's tools, undo and redo have changed the world.
    [[nodiscard]] std::uint64_t edits_made() const { return edits_made_; }
    [[nodiscard]] Scene& scene() { return scene_; }
    [[nodiscard]] Designer* designer() { return designer_ ? &*designer_ : nullptr; }
    [[nodiscard]] bool is_culling_frozen() const { return freeze_culling_; }

    /// By its number. One that the world lacks is ignored.
    void select(int material);
    void take(Tool tool) {
        tool_ = tool;
        release();
    }
    [[nodiscard]] Tool tool() const { return tool_; }
    [[nodiscard]] const Brush& brush() const { return brush_; }
    [[nodiscard]] const Dye& dye() const { return dyes[dye_]; }
    /// The hotbar is a window that slides over the world's materials.
    [[nodiscard]] Material selected() const { return static_cast<Material>(selected_); }
    [[nodiscard]] std::vector<Material> hotbar() const;

private:
    void use_tool(Action action);
    void show_warnings();
    void adopt(Recipe recipe);
    void tell(const Signal& signal);
    void hear(const News& news);
    [[nodiscard]] Presence presence();
    [[nodiscard]] int last_material() const {
        return static_cast<int>(world().materials().size()) - 1;
    }

    Console console_;
    Player* player_;
    Scene scene_;
    std::optional<Designer> designer_;
    Tool tool_;
    Brush brush_;
    std::size_t dye_ = 0;
    Effects effects_;
    Soundscape sounds_;
    std::unique_ptr<HuntShow> hunt_;
    Avatars avatars_;
    Chatter chatter_;
    std::optional<Presence> tracked_;
    std::uint64_t edits_made_ = 0;
    std::size_t score_ =
        world().finds().size();  ///< A headset has no HUD, and is told when it rises.
    int selected_ = 0, first_in_hotbar_ = 1;
    bool lamp_, wireframe_ = false, freeze_culling_ = false, new_materials_ = false;
    std::size_t materials_shown_ = world().materials().size();
    std::vector<Camera> frozen_;
    bool frozen_in_the_open_ = false;
    double focus_ = 10;  ///< Metres.
    double clock_ = 0;   ///< Seconds of play; the times below are on it.
    double next_repeat_ = 0, next_remember_ = 0, next_poll_ = 0, announced_until_ = 0;
    std::string announcement_, save_failure_;
};

}  // namespace karst
