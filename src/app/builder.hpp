#pragma once
#include "app/effects/ghost.hpp"
#include "app/errands.hpp"
#include "app/hotbar.hpp"
#include "game/brush.hpp"
#include "game/console.hpp"
#include "input/controls.hpp"

namespace karst {

/// The tools that work on many blocks at once: `line`, `wall`, `select` and `paste`. The first
/// three take two points, by a drag or by two presses. Each result is shown first, and is one step
/// to undo.
class Builder {
public:
    /// Metres within which it takes points, and that a line may be long.
    static constexpr double reach = 48;
    static constexpr int max_length = 128;

    /// All must outlive this.
    Builder(Console& console, const Hotbar& hotbar, const Brush& brush, Messages& messages)
        : console_(console),
          player_(console.player()),
          hotbar_(hotbar),
          brush_(brush),
          messages_(messages) {}

    /// Forgets a first point. The selection stays.
    void take(Tool tool);
    /// Placing marks a point or pastes. Digging takes a point back; with `paste` it turns the
    /// copy, which a tracked hand instead grabs, carries and twists.
    void press(Action action);
    void release();
    /// One of those on the selection or the clipboard. Returns the tool that suits what comes next.
    [[nodiscard]] Tool act(Action action);
    /// Once a frame. Returns whether an edit has just been made.
    bool advance();
    /// After the recipe has changed.
    void forget_ghost() { ghost_of_.reset(); }

    void add_to(Frame& frame) const;
    /// What to do next, or what is selected.
    [[nodiscard]] std::string label() const;
    [[nodiscard]] const std::optional<VoxelBox>& selection() const { return selection_; }
    /// Whether something that it has been asked for is yet to be done.
    [[nodiscard]] bool is_busy() const { return drawing_ || !errands_.is_idle(); }

private:
    struct Grab {
        Pose hand;
        Orientation orientation;
    };

    /// With a first point, there is one in the open too.
    [[nodiscard]] std::optional<VoxelPos> point() const;
    [[nodiscard]] std::optional<VoxelBox> paste_box() const;
    [[nodiscard]] int wall_height() const { return static_cast<int>(2 * brush_.radius); }
    /// Of a line or a wall, from the first point.
    [[nodiscard]] std::vector<VoxelPos> voxels_to(VoxelPos end) const;
    void finish(VoxelPos end);

    Console& console_;
    Player& player_;
    const Hotbar& hotbar_;
    const Brush& brush_;
    Messages& messages_;
    Tool tool_ = Tool::blocks;
    std::optional<VoxelPos> first_;
    Material drawn_ = Material::air;  ///< With the states that it had at the first point.
    bool is_dragging_ = false;
    std::optional<VoxelBox> selection_;
    Orientation orientation_;
    std::optional<Grab> grab_;
    std::optional<double> carried_at_;  ///< Metres from the hand, once it has been grabbed.
    std::shared_ptr<const Model> ghost_of_;
    Ghost ghost_;
    Errands errands_{console_, messages_};
    std::function<bool()> drawing_;  ///< Says whether a line or a wall has been made.
};

}  // namespace karst
