#pragma once
#include "light/light_field.hpp"
#include "world/chunk_store.hpp"
#include "world/sky_scan.hpp"

namespace karst {

/// A world's voxel light: computed for the chunks that are asked for, and updated after edits.
///
/// The frame never waits for it. An edit only queues its dirty boxes, and whichever thread next
/// holds the light field applies them: the owner's in `try_update` if the field is free, and else a
/// worker.
class Lighting {
public:
    /// Both must outlive this.
    Lighting(const ChunkStore& chunks, ThreadPool& jobs) : chunks_(chunks), tasks_(jobs) {}

    /// These four may wait and load terrain, on any thread. Their light includes every edit so far.
    void finish_edits() { acquire(); }
    [[nodiscard]] Light at(VoxelPos p);
    /// While `lease` lives, `try_update` reports every change to this light.
    [[nodiscard]] LightAround around(ChunkPos pos, LightLease& lease);
    /// Lights these chunks as if darkness lay round them and those at hand, and returns the first
    /// one's light. It lets a region be checked and timed against a flood fill.
    ChunkLight load(const ChunkBox& chunks);

    /// The next four are for the owner's thread, and never wait. The results are unset if the field
    /// is busy, or lacks what they need. With `prefetches`, a worker then computes it.
    [[nodiscard]] std::optional<Light> peek(VoxelPos p, bool prefetches);
    [[nodiscard]] std::optional<LightAround> try_around(ChunkPos pos, LightLease& lease);
    /// The voxels in these boxes, each within one chunk, have changed.
    void invalidate(std::span<const VoxelBox> changed);
    /// Boxes round the light that those have changed since the last result.
    [[nodiscard]] std::optional<std::vector<VoxelBox>> try_update();

    /// Whether a scene is streaming, and so wants those boxes, and calls `trim` by itself.
    void set_streamed(bool is_streamed) { is_streamed_ = is_streamed; }
    /// Frees the light that no lease needs.
    void trim();
    /// Leases from before mean nothing afterwards. For the owner's thread.
    void clear();

    [[nodiscard]] std::size_t bytes() const { return bytes_; }

private:
    struct Column {
        SkyScan scan;
        std::set<std::int32_t> chunk_ys;  ///< Those in the field.
    };

    static ChunkPos column_of(ChunkPos pos) { return {pos.x, 0, pos.z}; }
    /// Locks the field, with every queued edit applied.
    std::unique_lock<std::mutex> acquire();
    /// The same, with all of `chunks` in the field.
    std::unique_lock<std::mutex> acquire(const ChunkBox& chunks);
    /// Adds those of `chunks` that the field lacks, and returns whether there were any. With
    /// `may_load` it unlocks meanwhile, and leaves out a column if an edit to it comes between.
    /// Without, it leaves out what is not resident.
    bool add_missing(std::unique_lock<std::mutex>& lock, const ChunkBox& chunks, bool may_load);
    void add_column(std::unique_lock<std::mutex>& lock, ChunkPos column,
                    const std::vector<std::int32_t>& ys, bool may_load);
    /// With the field locked. Returns whether it has applied them all. With `may_load` it applies a
    /// round of them, and without, all or none: none if it needs a chunk that is not resident.
    bool apply_edits(bool may_load);
    void settle(const std::function<void(const VoxelBox&)>& changed = {});
    [[nodiscard]] bool has(const ChunkBox& chunks) const {
        return !chunks.any_of([&](ChunkPos pos) { return !field_.has(pos); });
    }

    const ChunkStore& chunks_;
    std::atomic<std::size_t> bytes_ = 0;
    std::atomic<bool> is_streamed_ = false;

    std::mutex field_mutex_;  ///< Guards the three below. It is taken before any other lock.
    LightField field_;
    std::unordered_map<ChunkPos, Column, ChunkPosHash> columns_;
    /// Columns that threads are preparing outside the lock, and whether no edit has touched them
    /// since.
    std::vector<std::pair<ChunkPos, std::weak_ptr<bool>>> in_progress_;

    std::mutex queue_mutex_;  ///< Guards these two, and is held only to copy them.
    std::vector<VoxelBox> edited_, relit_;

    std::future<void> update_, prefetch_;
    TaskGroup tasks_;
};

}  // namespace karst
