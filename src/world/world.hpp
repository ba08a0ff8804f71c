#pragma once
#include "world/local_authority.hpp"
#include "world/rebase.hpp"
#include "world/simulation.hpp"

namespace karst {

struct WorldOptions {
    std::size_t cache_bytes = std::size_t{96} << 20;
    std::size_t history_bytes = std::size_t{128} << 20;
    Progress progress = no_progress;
};

/// Generated terrain with the edits made to it: a facade that owns the parts and wires them up.
///
/// Any thread may call the const functions. One thread, the *owner*, calls the others.
class World final : public ChunkSource {
public:
    /// A throw-away world. `jobs` must outlive it.
    World(Recipe recipe, ThreadPool& jobs, WorldOptions options = {});
    /// A saved world. One opened with Access::read must not be edited.
    World(const Path& path, Access access, ThreadPool& jobs, WorldOptions options = {});

    [[nodiscard]] const Recipe& recipe() const { return recipe_; }
    [[nodiscard]] const MaterialTable& materials() const override { return recipe_.materials; }
    [[nodiscard]] ChunkRef chunk(ChunkPos pos) const override { return chunks_.chunk(pos); }
    /// Unset for a throw-away world, and for a client's copy.
    [[nodiscard]] const std::optional<Path>& path() const { return file_.path(); }
    /// A hash of all that decides the untouched terrain. The recipe's own name is no part of that.
    [[nodiscard]] std::uint64_t fingerprint() const { return fingerprint_; }
    /// Where the player was when the world was opened.
    [[nodiscard]] const std::optional<SavedPlayer>& saved_player() const { return start_; }

    // The parts.
    [[nodiscard]] ThreadPool& jobs() const { return jobs_; }
    [[nodiscard]] Warnings& warnings() const { return warnings_; }
    [[nodiscard]] Saver& saver() { return saver_; }
    [[nodiscard]] ChunkStore& chunks() { return chunks_; }
    [[nodiscard]] const ChunkStore& chunks() const { return chunks_; }
    [[nodiscard]] Lighting& lighting() const { return lighting_; }
    [[nodiscard]] WorldEditor& editor() { return editor_; }
    [[nodiscard]] const WorldEditor& editor() const { return editor_; }
    [[nodiscard]] Simulation& simulation() { return simulation_; }
    [[nodiscard]] const Simulation& simulation() const { return simulation_; }
    [[nodiscard]] Authority& authority() { return *authority_; }

    // The Authority's commonest requests, each waiting for its reply.
    std::int64_t apply(const Edit& edit, Answer answer = Answer::confirmed) {
        return authority_->wait(authority_->apply(edit, answer));
    }
    std::int64_t undo(Answer answer = Answer::confirmed) {
        return authority_->wait(authority_->undo_or_redo(History::Direction::undo, answer));
    }
    std::int64_t redo(Answer answer = Answer::confirmed) {
        return authority_->wait(authority_->undo_or_redo(History::Direction::redo, answer));
    }
    void catch_up(const VoxelBox& box) { authority_->wait(authority_->sync(box)); }
    bool save() { return authority_->wait(authority_->save()) != 0; }

    /// Makes this a client's copy, in which the player starts at `start`. `server` must outlive its
    /// use.
    void follow(Authority& server, const SavedPlayer& start);

    /// Takes in what another copy has made of these chunks. That is no step to undo. With
    /// `is_snapshot`, nor are the earlier ones.
    void adopt_chunks(const ChunkMap& chunks, bool is_snapshot);

    /// Adds the materials that this copy lacks: all or none. Players ask the Authority instead.
    void adopt_materials(std::span<const MaterialText> texts);
    [[nodiscard]] const std::vector<MaterialText>& added_materials() const { return added_; }

    /// Gives the slow part of a change of recipe, which rebases the players' edits. Any thread may
    /// call that, until the recipe changes. After a checkpoint it goes on with the same change.
    [[nodiscard]] std::function<void(RecipeChange&)> rebaser() const;
    /// Ends the polled edits that the workers are planning, which then fail.
    void cancel_planning() { local_.cancel_planning(); }
    /// Gives the world other terrain, and forgets the history. Whole or not at all, and it is
    /// saved as an edit is. It rebases if that is not done, or an edit has come between. No other
    /// thread may be using the world.
    void change_recipe(RecipeChange change);
    void change_recipe(Recipe recipe) { change_recipe(RecipeChange{std::move(recipe)}); }

private:
    /// It has checkpoints.
    static std::uint64_t fingerprint_of(const WorldSource& source,
                                        const Unfinished& unfinished = {});

    ThreadPool& jobs_;
    WorldOptions options_;
    mutable Warnings warnings_;
    WorldFile file_;
    Recipe recipe_;
    std::uint64_t fingerprint_ = fingerprint_of(recipe_.source);
    std::vector<MaterialText> added_ = file_.added_materials();
    std::optional<SavedPlayer> start_ = file_.player();
    /// Kept until the next edit, so that trying one recipe after another wears nothing away.
    std::shared_ptr<PlayerChanges> changes_;
    std::uint64_t changes_revision_ = 0;

    Saver saver_{file_, recipe_.materials, jobs_};
    ChunkStore chunks_{recipe_, saver_, jobs_, warnings_, options_.cache_bytes};
    mutable Lighting lighting_{chunks_, jobs_};
    WorldEditor editor_{
        chunks_, lighting_, jobs_, options_.progress,
        [this](std::span<const VoxelBox> boxes) { return simulation_.disturb(boxes); }};
    Simulation simulation_{file_, chunks_, editor_, saver_};
    LocalAuthority local_{*this, options_.history_bytes};
    Authority* authority_ = &local_;
};

/// With those that models have brought.
[[nodiscard]] Recipe with_materials(Recipe recipe, std::span<const MaterialText> added);

}  // namespace karst
