#pragma once
#include "core/pooled.hpp"
#include "core/task_group.hpp"
#include "core/warnings.hpp"
#include "terrain/generator.hpp"
#include "world/chunk_cache.hpp"
#include "world/saver.hpp"

namespace karst {

/// A world's chunks: edited ones come from the Saver and the others from the Generator, through an
/// LRU cache. A chunk in that cache is *resident*. Any thread may call the const functions; the
/// others are for the world's owner.
class ChunkStore final : public ChunkSource {
public:
    /// All must outlive this.
    ChunkStore(const Recipe& recipe, Saver& saver, ThreadPool& jobs, Warnings& warnings,
               std::size_t cache_bytes)
        : recipe_(recipe),
          saver_(saver),
          warnings_(warnings),
          cache_(cache_bytes),
          untouched_(cache_bytes / 4),
          tasks_(jobs) {}

    [[nodiscard]] const Recipe& recipe() const { return recipe_; }
    [[nodiscard]] const MaterialTable& materials() const override { return recipe_.materials; }

    /// These load or generate what is not resident, on the calling thread.
    [[nodiscard]] ChunkRef chunk(ChunkPos pos) const override;
    /// That chunk and the 26 round it, in the order of `index_around`.
    [[nodiscard]] std::array<ChunkRef, 27> chunks_around(ChunkPos pos) const;
    /// As the recipe makes it.
    [[nodiscard]] ChunkRef untouched(ChunkPos pos) const;

    /// These never load, and so suit a frame. The first two are null if the chunk is not resident,
    /// and the last reads such a chunk as air.
    [[nodiscard]] ChunkRef find(ChunkPos pos) const;
    [[nodiscard]] ChunkRef find_untouched(ChunkPos pos) const;
    [[nodiscard]] const ChunkSource& resident() const { return resident_; }
    /// Whether all these chunks are resident. If not, the workers start on them.
    bool prefetch(const ChunkBox& chunks, bool with_untouched = false);

    [[nodiscard]] bool is_edited(ChunkPos pos) const { return saver_.is_edited(pos); }
    [[nodiscard]] std::vector<ChunkPos> edited(
        const ChunkBox& within = chunks_of(world_box)) const {
        return saver_.edited(within);
    }
    /// The y of the highest edited chunk at or below `pos`.
    [[nodiscard]] std::optional<std::int32_t> highest_edited(ChunkPos pos) const {
        return saver_.highest_edited(pos);
    }
    /// The highest chunk, from `pos` down to `lowest`, that bounds cannot prove to be air.
    [[nodiscard]] std::optional<ChunkPos> skip_air(ChunkPos pos, std::int32_t lowest) const;

    /// From now on a saved chunk that cannot be read is a warning, and not an error. Untouched
    /// terrain stands in for it, and edits to it are refused, so that its bytes stay for a salvage.
    void survive_damage() { survives_damage_ = true; }
    [[nodiscard]] bool is_damaged(ChunkPos pos) const;
    [[nodiscard]] std::vector<ChunkPos> damaged() const;

    /// Replaces chunks, and has them saved together with `clock`.
    void put(std::span<const PlacedChunk> edited, WorldClock clock);
    /// Goes up with each of those. For the owner.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }
    /// Before the recipe changes.
    void clear();
    /// Evicts the chunks further than `radius` chunks.
    void release_beyond(ChunkPos centre, int radius) const;

    [[nodiscard]] std::size_t cached_bytes() const;
    /// How many chunks have been loaded or generated.
    [[nodiscard]] std::uint64_t loads() const { return loads_; }

private:
    void prefetch_one(ChunkPos pos, bool with_untouched);
    struct Resident final : ChunkSource {
        explicit Resident(const ChunkStore& owner) : store(owner) {}
        [[nodiscard]] const MaterialTable& materials() const override { return store.materials(); }
        [[nodiscard]] ChunkRef chunk(ChunkPos pos) const override {
            const ChunkRef found = store.find(pos);
            return found ? found : air;
        }
        const ChunkStore& store;
        ChunkRef air = std::make_shared<const Chunk>(Material::air);
    };

    [[nodiscard]] ChunkRef generate(ChunkPos pos) const;
    [[nodiscard]] ChunkRef load(ChunkPos pos) const;

    const Recipe& recipe_;
    Saver& saver_;
    Warnings& warnings_;
    Resident resident_{*this};
    std::atomic<bool> survives_damage_ = false;
    mutable std::atomic<std::uint64_t> loads_ = 0;
    mutable Pooled<Generator> generators_{[this] { return std::make_unique<Generator>(recipe_); }};

    mutable std::mutex mutex_;  ///< Guards the five below. It is never held while a chunk is made.
    mutable ChunkCache cache_,
        untouched_;  ///< The second has edited chunks as they were generated.
    mutable ChunkSet damaged_;
    ChunkSet prefetching_;
    std::exception_ptr prefetch_failure_;
    std::uint64_t revision_ = 0;

    TaskGroup tasks_;
};

/// The warning for a chunk that `damaged` lists, in words that suit a guest too.
[[nodiscard]] Warning damage_warning(ChunkPos pos);

/// The chunks that `box` touches. Throws an InputError about `what` if they exceed `limit`.
[[nodiscard]] std::vector<ChunkPos> list_chunks(const VoxelBox& box, double limit,
                                                std::string_view what);

}  // namespace karst
