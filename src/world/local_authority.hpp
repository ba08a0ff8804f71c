#pragma once
#include "core/task_group.hpp"
#include "world/authority.hpp"
#include "world/saved_history.hpp"

namespace karst {

class World;

/// The authority of a world of one's own. Only a save and a large polled edit take time.
class LocalAuthority final : public Authority {
public:
    /// The world has its parts, and may be otherwise unfinished.
    LocalAuthority(World& world, std::size_t history_bytes);

    Reply apply(const Edit& edit, Answer answer) override;
    Reply undo_or_redo(History::Direction direction, Answer answer) override;
    [[nodiscard]] const History& history() const override { return history_; }
    Reply collect(VoxelPos treasure, Vec3 feet, Answer answer) override;
    Reply add_materials(std::span<const MaterialText> texts) override;
    Reply flow(double seconds, Answer answer) override;
    Reply set_hour(double hour) override;
    Reply set_waypoint(const Waypoint& waypoint) override;
    Reply sync(const VoxelBox& /*box*/) override { return ready_reply(); }
    /// Any thread may poll this one's reply, or wait for it.
    Reply save() override;
    void remember(const SavedPlayer& player) override;
    std::int64_t wait(const Reply& reply) override;

    /// As for History.
    void forget_history(std::string why);
    /// Returns once no worker is reading the world for a polled edit.
    void finish_planning();

    /// Undo then leaves alone the voxels that are no longer as this player left them.
    void expect_foreign_edits() { has_foreign_edits_ = true; }

private:
    /// False if a damaged chunk prevents it, which in a frame is only a warning.
    bool try_commit(const History::Step& step, Answer answer, const ChunkMap& made = {});

    /// Commits and records it. `made` is as for WorldEditor::commit.
    std::int64_t make(History::Step step, Answer answer, const ChunkMap& made = {});
    Reply plan_meanwhile(const Edit& edit);

    World& world_;
    History history_;
    SavedHistory saved_history_;
    bool has_foreign_edits_;
    std::vector<std::function<void()>> waits_;  ///< One for each polled edit that may be unplanned.
    TaskGroup planning_;
};

}  // namespace karst
