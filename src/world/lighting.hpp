#pragma once
#include <atomic>
#include <optional>
#include <set>

#include "core/lock.hpp"
#include "light/light_field.hpp"
#include "world/sky_scan.hpp"

namespace karst {

/// A world's light: worked out for the chunks that are asked for, and kept right through edits.
/// Any thread may call it. Terrain is generated outside its lock, so an edit waits only for light.
class Lighting {
public:
    explicit Lighting(const World& world) : world_(world) {}

    [[nodiscard]] Light at(VoxelPos p);
    /// Unset if another thread is at work here, or if the answer is not at hand and it may not be
    /// worked out.
    [[nodiscard]] std::optional<Light> peek(VoxelPos p, bool may_work);
    /// While `lease` lives, the world's watcher hears of every change to this light.
    [[nodiscard]] LightAround around(ChunkPos pos, LightLease& lease);
    /// Works out the light of these chunks as if darkness lay round them and those at hand. Returns
    /// the first one's. It lets a region be checked and timed against a flood fill.
    ChunkLight load(const ChunkBox& chunks) {
        const auto lock = locked_with(chunks);
        return *field_.find(chunks.min);
    }

    /// Runs `swap`, which changes the voxels in `changed`: boxes that each lie in one chunk.
    /// Returns boxes round the light that moved.
    std::vector<VoxelBox> update(std::span<const VoxelBox> changed,
                                 const std::function<void()>& swap);
    /// Frees the light that no lease needs.
    void trim();
    /// Leases from before mean nothing afterwards.
    void clear();

    [[nodiscard]] std::size_t bytes() const { return bytes_; }

private:
    struct Column {
        SkyScan scan;
        std::set<std::int32_t> chunk_ys;  ///< Those in the field.
    };

    static ChunkPos column_of(ChunkPos pos) { return {pos.x, 0, pos.z}; }
    /// Returns with the lock held and all of `chunks` in the field.
    std::unique_lock<Mutex> locked_with(const ChunkBox& chunks);
    /// Adds the column's chunks, unless an edit to it comes between. It lets go of the lock
    /// meanwhile.
    void add_column(std::unique_lock<Mutex>& lock, ChunkPos column,
                    const std::vector<std::int32_t>& ys);
    void settle(const std::function<void(const VoxelBox&)>& changed = {});

    const World& world_;
    std::atomic<std::size_t> bytes_ = 0;
    Mutex mutex_;  ///< Guards all below, and is taken before the world's own.
    LightField field_;
    std::unordered_map<ChunkPos, Column, ChunkPosHash> columns_;
    /// Columns that threads are preparing outside the lock, and whether no edit has touched them
    /// since.
    std::vector<std::pair<ChunkPos, std::weak_ptr<bool>>> in_progress_;
};

}  // namespace karst
