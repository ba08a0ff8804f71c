#pragma once
#include "app/effects/effects.hpp"
#include "app/effects/soundscape.hpp"
#include "app/messages.hpp"
#include "game/player.hpp"
#include "input/controls.hpp"

namespace karst {

/// The player's tool, brush and hotbar, and the edits, undoing and redoing that buttons make with
/// them.
class Toolbelt {
public:
    static constexpr int hotbar_slots = 9;

    /// All must outlive this.
    Toolbelt(World& world, Player& player, Effects& effects, Soundscape& sounds, Messages& messages,
             bool may_edit);

    /// Does what one press does. An action that is not about tools is ignored.
    void act(Action action);
    /// Digs or places again and again for as long as that action is held.
    void hold(Action action) {
        if (cooldown_ <= 0) use(action);
    }
    void release() { player_.end_stroke(); }
    void advance(double seconds);
    /// Outlines where the tool would act.
    void add_to(Frame& frame) const;

    void take(Tool tool) {
        tool_ = tool;
        release();
    }
    [[nodiscard]] Tool tool() const { return tool_; }
    [[nodiscard]] const Brush& brush() const { return brush_; }
    [[nodiscard]] const Dye& dye() const { return dyes[dye_]; }

    /// By its number. One that the world lacks is ignored.
    void select(int material);
    [[nodiscard]] Material selected() const { return static_cast<Material>(selected_); }
    /// A window that slides over the world's materials.
    [[nodiscard]] std::vector<Material> hotbar() const;
    /// After the recipe has changed.
    void reset_hotbar();

    /// How often the tools, undo and redo have changed the world.
    [[nodiscard]] std::uint64_t edits_made() const { return edits_made_; }

private:
    void use(Action action);
    /// Carries out those of `retraces_` whose chunks are resident.
    void undo_or_redo();
    [[nodiscard]] int last_material() const {
        return static_cast<int>(world_.materials().size()) - 1;
    }

    World& world_;
    Player& player_;
    Effects& effects_;
    Soundscape& sounds_;
    Messages& messages_;
    bool may_edit_;
    Tool tool_;
    Brush brush_;
    std::size_t dye_ = 0;
    int selected_ = std::min(1, last_material()), first_in_hotbar_ = 1;
    double cooldown_ = 0;  ///< Seconds until a held button acts again.
    std::deque<History::Direction> retraces_;
    std::uint64_t edits_made_ = 0;
};

}  // namespace karst
