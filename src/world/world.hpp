#pragma once
#include <functional>
#include <memory>

#include "core/job_pool.hpp"
#include "core/pooled.hpp"
#include "core/progress.hpp"
#include "terrain/generator.hpp"
#include "world/chunk_cache.hpp"
#include "world/edit.hpp"
#include "world/history.hpp"
#include "world/lighting.hpp"
#include "world/rebase.hpp"
#include "world/saver.hpp"

namespace karst {

struct WorldOptions {
    std::size_t cache_bytes = std::size_t{96} << 20;
    std::size_t history_bytes = std::size_t{128} << 20;
    Progress progress = no_progress;
};

/// What has become different within a box.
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

/// Generated terrain with the edits made to it. Any thread may call the const functions; one
/// thread, the owner, calls the others.
class World {
public:
    static constexpr double max_edit_chunks = 16384;

    /// A throw-away world. `jobs` must outlive it.
    World(Recipe recipe, JobPool& jobs, WorldOptions options = {});
    /// A saved world. One opened with Access::read must not be edited.
    World(const Path& path, Access access, JobPool& jobs, WorldOptions options = {});

    [[nodiscard]] const Recipe& recipe() const { return recipe_; }
    [[nodiscard]] const MaterialTable& materials() const { return recipe_.materials; }
    [[nodiscard]] JobPool& jobs() const { return jobs_; }

    /// Loads or generates the chunk if it is not at hand.
    [[nodiscard]] ChunkRef chunk(ChunkPos pos) const;
    [[nodiscard]] Material at(VoxelPos p) const {
        return chunk(chunk_of(p))->at(index_in_chunk(p));
    }
    [[nodiscard]] Stain stain_at(VoxelPos p) const {
        return chunk(chunk_of(p))->stains().at(index_in_chunk(p));
    }
    [[nodiscard]] Lighting& lighting() const { return lighting_; }
    /// The y of the highest edited chunk at or below `pos`.
    [[nodiscard]] std::optional<std::int32_t> highest_edited(ChunkPos pos) const {
        return saver_.highest_edited(pos);
    }
    /// The highest chunk, from `pos` down to `lowest`, that bounds cannot prove to be air.
    [[nodiscard]] std::optional<ChunkPos> skip_air(ChunkPos pos, std::int32_t lowest) const;
    /// Runs `work` for each of `count` items on the workers, reporting progress.
    void in_parallel(std::string_view task, std::size_t count,
                     const std::function<void(std::size_t)>& work) const;

    /// Frees the chunks further than `radius` chunks, and the light that is not leased. Both come
    /// back when asked for.
    void release_beyond(ChunkPos centre, int radius) const;
    [[nodiscard]] std::size_t cached_bytes() const;

    /// Each returns how many voxels changed, and happens whole or not at all. An edit that changes
    /// nothing is no step to undo. Throws InputError past `max_edit_chunks`.
    std::int64_t apply(const Edit& edit);
    std::int64_t undo() { return retrace(History::Direction::undo); }
    std::int64_t redo() { return retrace(History::Direction::redo); }

    /// Goes up with each change. For the owner's thread.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }

    /// Until the stroke ends, all edits make one step to undo.
    void begin_stroke() { stroke_ = Stroke::begun; }
    void end_stroke() { stroke_ = Stroke::none; }

    /// Gives the world other terrain, keeps the players' changes on it, and forgets the history.
    /// Whole or not at all. No other thread may be using the world.
    void change_recipe(Recipe recipe);

    /// `watcher` is told, on the owner's thread, of each change. Empty to stop.
    void watch(std::function<void(const WorldChange&)> watcher) { watcher_ = std::move(watcher); }
    [[nodiscard]] bool is_watched() const { return static_cast<bool>(watcher_); }

    /// As it was when the world was opened.
    [[nodiscard]] const std::optional<SavedPlayer>& saved_player() const { return file_.player(); }
    void remember(const SavedPlayer& player) { saver_.put(player); }
    /// Returns once every earlier edit is durable. Edits are saved within a second without it.
    void save() { saver_.flush(); }
    /// Throws why saving fails, if it does. The edits stay in memory and are tried again.
    void check_saving() const;

private:
    enum class Stroke : std::uint8_t { none, begun, recording };

    std::int64_t retrace(History::Direction direction);
    std::int64_t commit(const History::Step& step);

    JobPool& jobs_;
    Progress progress_;
    WorldFile file_;
    Recipe recipe_;
    Saver saver_{file_, recipe_.materials};
    History history_;
    Stroke stroke_ = Stroke::none;
    /// Kept until the next edit, so that trying one recipe after another wears nothing away.
    std::optional<PlayerChanges> changes_;
    std::function<void(const WorldChange&)> watcher_;
    mutable Lighting lighting_{*this};
    mutable Pooled<Generator> generators_{[this] { return std::make_unique<Generator>(recipe_); }};
    mutable std::mutex mutex_;  ///< Guards the two below.
    mutable ChunkCache cache_;
    std::uint64_t revision_ = 0;
};

/// Reads voxels that lie close together with few trips to the world. It does not see later edits.
class VoxelReader {
public:
    explicit VoxelReader(const World& world) : world_(world) {}

    Material at(VoxelPos p) { return holder(p).at(index_in_chunk(p)); }
    Voxel voxel(VoxelPos p) { return holder(p).voxel(index_in_chunk(p), world_.materials()); }
    bool is_solid(VoxelPos p) { return world_.materials().is_solid(at(p)); }

private:
    const Chunk& holder(VoxelPos p) {
        const ChunkPos pos = chunk_of(p);
        PlacedChunk& held = held_[(pos.x & 1) + (pos.y & 1) * 2 + (pos.z & 1) * 4];
        if (!held.chunk || held.pos != pos) held = {pos, world_.chunk(pos)};
        return *held.chunk;
    }

    const World& world_;
    std::array<PlacedChunk, 8> held_;  ///< The chunks round any one corner fit together.
};

/// The chunks that `box` touches. Throws an InputError about `what` if they exceed `limit`.
[[nodiscard]] std::vector<ChunkPos> list_chunks(const VoxelBox& box, double limit,
                                                std::string_view what);

}  // namespace karst
