#pragma once
#include <exception>
#include <set>
#include <unordered_map>

#include <mutex>
#include "core/thread_pool.hpp"
#include "store/world_file.hpp"
#include "voxel/chunk_source.hpp"

namespace karst {

/// A write-behind cache of a world's edited chunks, which a Service saves. A write takes all that
/// has been given so far in one transaction, so the file always holds a whole number of edits.
/// Any thread may call it.
class Saver {
public:
    /// All must outlive this.
    Saver(WorldFile& file, const MaterialTable& materials, ThreadPool& jobs);
    /// Makes a last try at whatever is unwritten.
    ~Saver();
    Saver(const Saver&) = delete;
    Saver& operator=(const Saver&) = delete;

    /// With the clock as that edit leaves it. There may be no chunks.
    void put(std::span<const PlacedChunk> one_edit, WorldClock clock);
    /// For a change of recipe, with every edited chunk as it is on the new terrain. `swap` changes
    /// `source` and the materials, and is called while no write reads them.
    void put_recipe(const WorldSource& source, std::span<const PlacedChunk> edited,
                    const std::function<void()>& swap);
    [[nodiscard]] bool has_unwritten_recipe() const;
    /// If so, `put_recipe` would wait.
    [[nodiscard]] bool is_writing() const;
    void put(const std::string& key, const SavedPlayer& player);
    void put_find(VoxelPos treasure);
    void put_material(const MaterialText& material);
    /// Empty data delete the record.
    void put_record(const std::string& name, std::string data);
    /// The same for data that take a while to make, which the write does, with checkpoints. Null
    /// deletes the record, and so does a change of recipe that comes first. It cannot be read back
    /// until the world is opened again.
    using RecordMaker = std::function<std::string(const Unfinished&)>;
    void put_lazy_record(const std::string& name, RecordMaker make);
    /// Written or not. Empty if there is none.
    [[nodiscard]] std::string record(const std::string& name) const;
    /// Those whose names start so.
    [[nodiscard]] Records records(std::string_view prefix) const;

    /// Asks for everything given to be made durable. Poll with the ticket until the answer is true,
    /// or the reason why not is thrown.
    [[nodiscard]] std::uint64_t begin_flush();
    [[nodiscard]] bool has_flushed(std::uint64_t ticket) const;
    /// Until every ticket so far has its answer.
    void wait_for_flushes();
    /// Throws why the latest write failed, if it did. Its changes stay in memory, and are retried.
    void check() const;

    /// Every player's latest place, written or not.
    [[nodiscard]] SavedPlayers players() const;

    /// Null if the chunk was never edited.
    [[nodiscard]] ChunkRef find(ChunkPos pos) const;
    [[nodiscard]] bool is_edited(ChunkPos pos) const { return highest_edited(pos) == pos.y; }
    [[nodiscard]] std::vector<ChunkPos> edited(const ChunkBox& within) const;
    /// The y of the highest edited chunk at or below `pos`.
    [[nodiscard]] std::optional<std::int32_t> highest_edited(ChunkPos pos) const;

private:
    /// One transaction, from when its changes are taken until it has been tried.
    struct Write {
        Changes changes;
        std::map<std::string, RecordMaker> lazy_records;  ///< Those that are yet to be made.
        const WorldSource* source;
        std::uint64_t flushes;  ///< The tickets that it answers.
        bool is_last;
        Unfinished unfinished;
    };

    bool step(bool may_block);
    void begin_write();
    /// Goes on with it for so long, unlocked. Returns false if it was the last, and has ended.
    bool continue_write(std::unique_lock<std::mutex>& lock, double seconds);
    void end_write(const std::exception_ptr& failure);
    [[nodiscard]] bool has_unwritten() const {
        return !unwritten_.empty() || !players_.empty() || !finds_.empty() || clock_ ||
               !added_.empty() || !records_.empty() || !lazy_records_.empty() || source_ != nullptr;
    }

    WorldFile& file_;
    const MaterialTable& materials_;
    ThreadPool& jobs_;
    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::set<std::array<std::int32_t, 3>> edited_;  ///< As x, z, y, so that columns stay together.
    ChunkMap unwritten_;
    SavedPlayers players_, all_players_;
    std::vector<VoxelPos> finds_;
    Records records_, all_records_;
    std::map<std::string, RecordMaker> lazy_records_;
    std::vector<MaterialText> added_;
    std::optional<WorldClock> clock_;
    const WorldSource* source_ = nullptr;  ///< If it is unwritten.
    std::uint64_t flushes_asked_ = 0, flushes_tried_ = 0;
    std::exception_ptr failure_;
    std::optional<Write> write_;  ///< Used unlocked by the thread that steps the service.
    bool stopping_ = false;
    Stopwatch gathering_;  ///< Since there was last nothing to write, or a write began.
    Stopwatch since_slice_;
    std::optional<Service> service_;
};

}  // namespace karst
