#pragma once
#include <functional>
#include <memory>
#include <unordered_set>

#include "core/job_pool.hpp"
#include "core/pooled.hpp"
#include "core/progress.hpp"
#include "core/warnings.hpp"
#include "terrain/generator.hpp"
#include "world/chunk_cache.hpp"
#include "world/edit.hpp"
#include "world/history.hpp"
#include "world/lighting.hpp"
#include "world/liquids.hpp"
#include "world/rebase.hpp"
#include "world/saver.hpp"
#include "world/upstream.hpp"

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

using ChunkSet = std::unordered_set<ChunkPos, ChunkPosHash>;
using Finds = std::unordered_set<VoxelPos, GridHash<VoxelPos>>;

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
    /// Those of the recipe, and of whatever is done with the world.
    [[nodiscard]] Warnings& warnings() const { return warnings_; }
    /// Unset for a throw-away world, and for a copy of a shared one.
    [[nodiscard]] const std::optional<Path>& path() const { return file_.path(); }

    /// From now on a saved chunk that cannot be read is a warning, and not an error. Untouched
    /// terrain stands in for it, and edits to it are refused, so that its bytes stay for a salvage.
    void survive_damage() { survives_damage_ = true; }
    [[nodiscard]] std::vector<ChunkPos> damaged() const;

    /// Loads or generates the chunk if it is not at hand.
    [[nodiscard]] ChunkRef chunk(ChunkPos pos) const;
    /// Whether that would return at once.
    [[nodiscard]] bool is_at_hand(ChunkPos pos) const;
    /// As the recipe makes it.
    [[nodiscard]] ChunkRef untouched(ChunkPos pos) const;
    [[nodiscard]] bool is_edited(ChunkPos pos) const { return saver_.is_edited(pos); }
    [[nodiscard]] std::vector<ChunkPos> edited(
        const ChunkBox& within = chunks_of(world_box)) const {
        return saver_.edited(within);
    }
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

    /// That chunk and the 26 round it, in the order of `index_around`.
    [[nodiscard]] std::array<ChunkRef, 27> chunks_around(ChunkPos pos) const;

    /// Frees the chunks further than `radius` chunks, and the light that is not leased. Both come
    /// back when asked for.
    void release_beyond(ChunkPos centre, int radius) const;
    [[nodiscard]] std::size_t cached_bytes() const;

    /// Each returns how many voxels changed, and happens whole or not at all. An edit that changes
    /// nothing is no step to undo. Throws InputError past `max_edit_chunks`.
    std::int64_t apply(const Edit& edit, Answer answer = Answer::awaited);
    std::int64_t undo(Answer answer = Answer::awaited) {
        return retrace(History::Direction::undo, answer);
    }
    std::int64_t redo(Answer answer = Answer::awaited) {
        return retrace(History::Direction::redo, answer);
    }

    /// Gives the world, for good, those that it lacks: all or none. The others keep their numbers.
    void add_materials(std::span<const MaterialText> texts) {
        upstream_ != nullptr ? upstream_->add_materials(texts) : adopt_materials(texts);
    }
    /// The same for this copy alone.
    void adopt_materials(std::span<const MaterialText> texts);
    [[nodiscard]] const std::vector<MaterialText>& added_materials() const { return added_; }

    /// Holds every voxel that the edit may read or change.
    [[nodiscard]] VoxelBox extent_of(const Edit& edit) const;
    /// What the edit would change, if the chunks of `draft` took the place of the world's. With
    /// `only`, in just those chunks.
    [[nodiscard]] History::Step plan(const Edit& edit, const ChunkMap& draft = {},
                                     const ChunkSet* only = nullptr) const;
    /// Each changes this copy of the world, and leaves the history alone.
    /// `made` may hold some of the chunks that result.
    void commit(const History::Step& step, const ChunkMap& made = {});
    void adopt(const ChunkMap& chunks);

    /// Lets liquids flow, and tells `moved` of each chunk that changes. In a copy they follow the
    /// server's, which an awaited call hurries on by that long.
    void flow(double seconds, Answer answer = Answer::awaited,
              const std::function<void(ChunkPos)>& moved = {});
    [[nodiscard]] bool is_at_rest() const { return liquids_.is_at_rest(); }
    /// The time of day, from 0 up to 24. Neither it nor the next two change any chunk.
    [[nodiscard]] double hour() const { return hour_; }
    void set_hour(double hour) { hour_ = std::fmod(hour, 24); }
    void turn_sky(double seconds) {
        if (recipe_.atmosphere.day > 0) set_hour(hour_ + 24 * seconds / recipe_.atmosphere.day);
    }

    /// Makes this a copy of a shared world, in which the player starts at `start`. Edits, finds,
    /// the player's place and saving then go to `upstream`, which must outlive their use.
    void follow(Upstream& upstream, const SavedPlayer& start);
    /// Returns once a copy has all that the server had in the box.
    void catch_up(const VoxelBox& box) {
        if (upstream_ != nullptr) upstream_->catch_up(box.clipped(world_box));
    }

    /// The treasure that has been collected. For the owner's thread.
    [[nodiscard]] const Finds& finds() const { return finds_; }
    /// For good, by a player who stands at `feet`.
    void collect(VoxelPos treasure, Vec3 feet, Answer answer = Answer::awaited);
    /// For a copy to take the server's word.
    [[nodiscard]] Finds& copied_finds() { return finds_; }

    /// Goes up with each change. For the owner's thread.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }

    /// Until the stroke ends, all edits make one step to undo.
    void begin_stroke() { stroke_ = ++strokes_begun_; }
    void end_stroke() { stroke_ = 0; }

    /// Gives the world other terrain, keeps the players' changes on it, and forgets the history.
    /// Whole or not at all. No other thread may be using the world.
    void change_recipe(Recipe recipe);

    /// `watcher` is told, on the owner's thread, of each change, until its `key` stops watching.
    void watch(const void* key, std::function<void(const WorldChange&)> watcher) {
        watchers_.emplace_back(key, std::move(watcher));
        is_watched_ = true;
    }
    void stop_watching(const void* key) {
        std::erase_if(watchers_, [&](const auto& watcher) { return watcher.first == key; });
        is_watched_ = !watchers_.empty();
    }
    [[nodiscard]] bool is_watched() const { return is_watched_; }

    /// As it was when the world was opened.
    [[nodiscard]] const std::optional<SavedPlayer>& saved_player() const { return start_; }
    [[nodiscard]] SavedPlayers saved_players() const { return saver_.players(); }
    void remember(const SavedPlayer& player, const std::string& key = "") {
        keep_clock();
        upstream_ != nullptr ? upstream_->remember(player) : saver_.put(key, player);
    }
    /// Returns once every earlier edit is durable. Edits are saved within a second without it.
    /// False if the world is a throw-away one, here or on its server, so that nothing is kept.
    bool save() {
        keep_clock();
        if (upstream_ != nullptr) return upstream_->save();
        saver_.flush();
        return path().has_value();
    }
    /// Makes a new saved world of this one as it stands, whatever has become of its own file.
    /// Refuses to overwrite anything. Returns how many edited chunks could not be read, and are
    /// left out.
    std::size_t save_as(const Path& path, Readers readers = Readers::anyone);
    /// As for Saver.
    [[nodiscard]] std::uint64_t begin_save() {
        keep_clock();
        return saver_.begin_flush();
    }
    [[nodiscard]] bool has_saved(std::uint64_t ticket) const { return saver_.has_flushed(ticket); }
    /// Throws why saving fails, if it does. The edits stay in memory and are tried again.
    void check_saving() const;

private:
    std::int64_t retrace(History::Direction direction, Answer answer);
    [[nodiscard]] ChunkRef generate(ChunkPos pos) const;
    [[nodiscard]] ChunkRef load(ChunkPos pos) const;
    [[nodiscard]] bool is_damaged(ChunkPos pos) const;
    /// False if damage prevents it, which only a guessed answer takes for a warning.
    bool try_commit(const History::Step& step, Answer answer);
    /// Gives the saver those chunks, and the clock. With none, only if the clock has moved.
    void keep_clock(std::span<const PlacedChunk> edited = {});
    /// The voxels that an edit may change, if it reaches that far past its region.
    [[nodiscard]] VoxelBox scope_of(const Edit& edit, int reach) const;
    void swap_in(const History::Step& step, std::span<const PlacedChunk> edited);

    JobPool& jobs_;
    Progress progress_;
    mutable Warnings warnings_;
    WorldFile file_;
    Recipe recipe_;
    std::vector<MaterialText> added_ = file_.added_materials();
    Saver saver_{file_, recipe_.materials};
    History history_;
    Liquids liquids_{file_.clock()};
    double hour_ = file_.clock().hour;
    std::pair<double, std::int64_t> kept_time_{hour_, file_.clock().microseconds};
    bool has_flowed_ = false;
    std::uint32_t stroke_ = 0, strokes_begun_ = 0;
    Upstream* upstream_ = nullptr;
    std::optional<SavedPlayer> start_ = file_.player();
    Finds finds_{file_.finds().begin(), file_.finds().end()};
    /// Kept until the next edit, so that trying one recipe after another wears nothing away.
    std::optional<PlayerChanges> changes_;
    std::vector<std::pair<const void*, std::function<void(const WorldChange&)>>> watchers_;
    std::atomic<bool> is_watched_ = false, survives_damage_ = false;
    mutable Lighting lighting_{*this};
    mutable Pooled<Generator> generators_{[this] { return std::make_unique<Generator>(recipe_); }};
    mutable Mutex mutex_;  ///< Guards the three below.
    mutable ChunkSet damaged_;
    mutable ChunkCache cache_;
    std::uint64_t revision_ = 0;
};

/// The warning for a chunk that `World::damaged` lists, in words that suit a guest too.
[[nodiscard]] Warning damage_warning(ChunkPos pos);

/// With those that models have brought.
[[nodiscard]] Recipe with_materials(Recipe recipe, std::span<const MaterialText> added);

/// That of the draft if it has one, and else the world's.
[[nodiscard]] ChunkRef chunk_in(const ChunkMap& draft, const World& world, ChunkPos pos);

/// Reads voxels that lie close together with few trips to the world. It does not see later edits.
class VoxelReader {
public:
    /// The chunks of `draft`, which must outlive this, take the place of the world's.
    explicit VoxelReader(const World& world, const ChunkMap* draft = nullptr)
        : world_(world), draft_(draft) {}

    Material at(VoxelPos p) { return holder(p).at(index_in_chunk(p)); }
    Voxel voxel(VoxelPos p) { return holder(p).voxel(index_in_chunk(p), world_.materials()); }
    Stain stain(VoxelPos p) { return holder(p).stains().at(index_in_chunk(p)); }
    bool is_solid(VoxelPos p) { return world_.materials().is_solid(at(p)); }

private:
    const Chunk& holder(VoxelPos p) {
        const ChunkPos pos = chunk_of(p);
        PlacedChunk& held = held_[(pos.x & 1) + (pos.y & 1) * 2 + (pos.z & 1) * 4];
        if (!held.chunk || held.pos != pos)
            held = {pos, draft_ != nullptr ? chunk_in(*draft_, world_, pos) : world_.chunk(pos)};
        return *held.chunk;
    }

    const World& world_;
    const ChunkMap* draft_;
    std::array<PlacedChunk, 8> held_;  ///< The chunks round any one corner fit together.
};

/// The chunks that `box` touches. Throws an InputError about `what` if they exceed `limit`.
[[nodiscard]] std::vector<ChunkPos> list_chunks(const VoxelBox& box, double limit,
                                                std::string_view what);

}  // namespace karst
