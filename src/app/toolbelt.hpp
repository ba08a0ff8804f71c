#pragma once
#include "app/builder.hpp"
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
    /// All must outlive this.
    Toolbelt(Console& console, Effects& effects, Soundscape& sounds, Messages& messages);

    /// Does what one press does. An action that is not about tools is ignored.
    void act(Action action);
    /// Digs or places again and again for as long as that action is held.
    void hold(Action action) {
        if (cooldown_ <= 0 && tool_ <= Tool::blast &&
            !(action == Action::place && tool_ == Tool::blocks && player_.can_use()))
            use(action);
    }
    void release() {
        player_.end_stroke();
        builder_.release();
    }
    void advance(double seconds);
    /// Outlines where the tool would act.
    void add_to(Frame& frame) const;

    void take(Tool tool) {
        builder_.take(tool_ = tool);
        release();
    }
    [[nodiscard]] Tool tool() const { return tool_; }
    [[nodiscard]] const Brush& brush() const { return brush_; }
    [[nodiscard]] const Dye& dye() const { return dyes[dye_]; }

    [[nodiscard]] Hotbar& hotbar() { return hotbar_; }
    [[nodiscard]] const Hotbar& hotbar() const { return hotbar_; }
    [[nodiscard]] const Builder& builder() const { return builder_; }
    /// Air, until the world has what the hotbar's slot names.
    [[nodiscard]] Material selected() const { return hotbar_.material().value_or(Material::air); }
    /// After the recipe has changed.
    void refresh();

    /// How often the tools, undo and redo have changed the world.
    [[nodiscard]] std::uint64_t edits_made() const { return edits_made_; }

private:
    void use(Action action);
    /// Carries out as many of `retraces_` as it can with no waiting.
    void undo_or_redo();

    World& world_;
    Player& player_;
    Effects& effects_;
    Soundscape& sounds_;
    Messages& messages_;
    bool may_edit_;
    Tool tool_;
    Brush brush_;
    std::size_t dye_ = 0;
    Hotbar hotbar_{world_, messages_, may_edit_};
    Builder builder_;
    double cooldown_ = 0;  ///< Seconds until a held button acts again.
    std::deque<History::Direction> retraces_;
    Reply retracing_;  ///< To the first of them.
    std::uint64_t edits_made_ = 0;
};

}  // namespace karst
