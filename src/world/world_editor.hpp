#pragma once
#include "core/checkpoint.hpp"
#include "core/progress.hpp"
#include "world/edit.hpp"
#include "world/history.hpp"
#include "world/lighting.hpp"

namespace karst {

/// A dirty box, and what has changed within it.
struct WorldChange {
    enum class Kind : std::uint8_t {
        blocks,  ///< Voxels, but no smooth surface.
        rock,    ///< Voxels of any kind.
        stains,
        light
    };

    Kind kind;
    VoxelBox box;
};

/// The one place where this copy's voxels change. `plan` turns an Edit into diffs, and `commit`
/// applies those, relights and tells the observers. It keeps no undo history; the Authority does.
/// Any thread may call the const functions, and the world's owner the others.
class WorldEditor {
public:
    static constexpr double max_edit_chunks = 16384;
    /// Is told of the boxes in which liquid may have to move, and returns the clock to save with
    /// the edit.
    using OnCommit = std::function<WorldClock(std::span<const VoxelBox>)>;

    /// The references must outlive this.
    WorldEditor(ChunkStore& chunks, Lighting& lighting, ThreadPool& jobs, Progress progress,
                OnCommit on_commit)
        : chunks_(chunks),
          lighting_(lighting),
          jobs_(jobs),
          progress_(std::move(progress)),
          on_commit_(std::move(on_commit)) {}

    /// Holds every voxel that the edit may read or change.
    [[nodiscard]] VoxelBox extent_of(const Edit& edit) const;
    /// What the edit would change, if the chunks of `overlay` took the place of the world's. With
    /// `only`, in just those chunks. Throws InputError past `max_edit_chunks`.
    [[nodiscard]] History::Step plan(const Edit& edit, const ChunkMap& overlay = {},
                                     const ChunkSet* only = nullptr,
                                     const Unfinished& unfinished = {}) const;
    /// Whole or not at all. `made` may hold some of the chunks that result.
    void commit(const History::Step& step, const ChunkMap& made = {});
    /// Replaces whole chunks, and loads none.
    void adopt(const ChunkMap& chunks);

    /// `recorder` is told of each step that is committed, but not of chunks that are adopted.
    void record(std::function<void(const History::Step&)> recorder) {
        recorder_ = std::move(recorder);
    }

    /// `observer` is told of each change, on the owner's thread, until its `key` stops watching.
    void watch(const void* key, std::function<void(const WorldChange&)> observer);
    void stop_watching(const void* key);
    /// Tells them of the light that edits have changed. It never waits, and returns false while
    /// that is still with the workers.
    bool publish_light();

    /// A parallel for that reports its progress.
    void in_parallel(std::string_view task, std::size_t count,
                     const std::function<void(std::size_t)>& work) const;
    /// The same over the items that are not yet `done`, with a checkpoint after each.
    void in_parallel(std::string_view task, std::size_t count, Checklist& done,
                     const std::function<void(std::size_t)>& work) const;
    /// Cancels the tasks, and meanwhile has `check_interruption` throw `interruption()`.
    void interrupt(TaskGroup& tasks);
    /// For long work to call now and then, as `in_parallel` does.
    void check_interruption() const {
        if (is_interrupted_) throw interruption();
    }
    [[nodiscard]] static InputError interruption() {
        return {{}, "the recipe changed before this was done", "ask for it again"};
    }

private:
    /// The voxels that an edit may change, if it reaches that far past its region.
    [[nodiscard]] VoxelBox scope_of(const Edit& edit, int reach) const;
    /// `changes` may already list whole chunks that `step` has no diff for.
    void swap_in(const History::Step& step, std::span<const PlacedChunk> edited,
                 std::vector<WorldChange> changes = {});
    void notify(const WorldChange& change) const;

    ChunkStore& chunks_;
    Lighting& lighting_;
    ThreadPool& jobs_;
    Progress progress_;
    std::atomic<bool> is_interrupted_ = false;
    OnCommit on_commit_;
    std::function<void(const History::Step&)> recorder_;
    std::vector<std::pair<const void*, std::function<void(const WorldChange&)>>> observers_;
};

}  // namespace karst
