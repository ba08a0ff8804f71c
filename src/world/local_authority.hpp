#pragma once
#include "world/background_reads.hpp"
#include "world/saved_history.hpp"

namespace karst {

class World;

/// The authority of a world of one's own. Only a save and polled requests take time.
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
    /// Returns once no worker is reading the world for a polled edit. Such edits then fail.
    void cancel_planning() { planning_.cancel(); }

    /// Undo then leaves alone the voxels that are no longer as this player left them.
    void expect_foreign_edits() { has_foreign_edits_ = true; }

private:
    /// False if a damaged chunk prevents it, which in a frame is only a warning.
    bool try_commit(const History::Step& step, Answer answer, const ChunkMap& made = {});

    /// Commits and records it. `made` is as for WorldEditor::commit.
    std::int64_t make(History::Step step, Answer answer, const ChunkMap& made = {});
    /// The same for a step of the history, or what still applies of it.
    std::int64_t retrace(History::Direction direction, History::Step step, Answer answer,
                         const ChunkMap& made = {});

    /// Gives a whole step, or its part in `only` those chunks, on any thread.
    using Planner = std::function<History::Step(const ChunkSet* only, const Unfinished&)>;
    /// The workers plan the step and make its chunks. A poll then plans again where the world has
    /// changed within `extent`, and commits.
    Reply plan_meanwhile(const ChunkBox& extent, Planner plan,
                         std::function<std::int64_t(History::Step, const ChunkMap&)> commit);

    World& world_;
    History history_;
    SavedHistory saved_history_;
    bool has_foreign_edits_;
    BackgroundReads planning_;
};

}  // namespace karst
