#pragma once
#include <exception>
#include <set>
#include <thread>
#include <unordered_map>

#include "core/lock.hpp"
#include "store/world_file.hpp"

namespace karst {

using ChunkMap = std::unordered_map<ChunkPos, ChunkRef, ChunkPosHash>;

/// Keeps a world's edited chunks, and writes them on a thread of its own. A write takes all that
/// has been given so far in one transaction, so the file always holds a whole number of edits.
/// Any thread may call it.
class Saver {
public:
    /// Both must outlive this.
    Saver(WorldFile& file, const MaterialTable& materials);
    /// Makes a last try at whatever is unwritten.
    ~Saver();
    Saver(const Saver&) = delete;
    Saver& operator=(const Saver&) = delete;

    /// With the clock as that edit leaves it. There may be no chunks.
    void put(std::span<const PlacedChunk> one_edit, WorldClock clock);
    void put(const std::string& key, const SavedPlayer& player);
    void put_find(VoxelPos treasure);
    void put_material(const MaterialText& material);

    /// Waits until everything given is durable, or throws why it is not.
    void flush();
    /// The same without the wait: ask with the ticket until the answer is true, or is thrown.
    [[nodiscard]] std::uint64_t begin_flush();
    [[nodiscard]] bool has_flushed(std::uint64_t ticket) const;
    /// Why the latest write failed, if it did. Failed writes are retried.
    [[nodiscard]] std::exception_ptr failure() const;

    /// Every player's latest place, written or not.
    [[nodiscard]] SavedPlayers players() const;

    /// Null if the chunk was never edited.
    [[nodiscard]] ChunkRef find(ChunkPos pos) const;
    [[nodiscard]] bool is_edited(ChunkPos pos) const { return highest_edited(pos) == pos.y; }
    [[nodiscard]] std::vector<ChunkPos> edited(const ChunkBox& within) const;
    /// The y of the highest edited chunk at or below `pos`.
    [[nodiscard]] std::optional<std::int32_t> highest_edited(ChunkPos pos) const;

private:
    void serve();
    void write(std::unique_lock<Mutex>& lock);
    [[nodiscard]] bool has_unwritten() const {
        return !unwritten_.empty() || !players_.empty() || !finds_.empty() || clock_ ||
               !added_.empty();
    }

    WorldFile& file_;
    const MaterialTable& materials_;
    mutable Mutex mutex_;
    Condition changed_;
    std::set<std::array<std::int32_t, 3>> edited_;  ///< As x, z, y, so that columns stay together.
    ChunkMap unwritten_;
    SavedPlayers players_, all_players_;
    std::vector<VoxelPos> finds_;
    std::vector<MaterialText> added_;
    std::optional<WorldClock> clock_;
    std::uint64_t flushes_asked_ = 0, flushes_tried_ = 0;
    std::exception_ptr failure_;
    bool stopping_ = false;
    std::thread thread_;
};

}  // namespace karst
