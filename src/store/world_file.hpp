// The one-file world. docs/world-format.md describes it.
#pragma once
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/checkpoint.hpp"
#include "core/files.hpp"
#include "store/sqlite.hpp"
#include "voxel/atmosphere.hpp"
#include "voxel/chunk.hpp"
#include "voxel/space.hpp"
#include "voxel/world_source.hpp"

namespace karst {

inline constexpr int world_format_version = 1;

struct SavedPlayer {
    Vec3 feet{};
    YawPitch look;
    bool flying = false;

    [[nodiscard]] bool is_in_range() const {
        return std::ranges::all_of(
            std::array{feet.x, feet.y, feet.z, look.yaw, look.pitch},
            [](double value) { return std::abs(value) <= world_limit + 1.0; });
    }
};

struct PlacedChunk {
    ChunkPos pos;
    ChunkRef chunk;
};

/// By a key that the server chooses. That of whoever plays the file itself is empty.
using SavedPlayers = std::map<std::string, SavedPlayer>;

/// A chunk whose liquid may not be at rest.
struct ActiveLiquid {
    ChunkPos pos;
    std::uint32_t round;  ///< The moves that it has had.
    std::int64_t due;     ///< The tick of its next.

    friend bool operator==(const ActiveLiquid&, const ActiveLiquid&) = default;
};

struct WorldClock {
    double hour = default_hour;
    std::int64_t microseconds = 0;      ///< For which liquids have run.
    std::vector<ActiveLiquid> stirred;  ///< In the order of their turns.

    friend bool operator==(const WorldClock&, const WorldClock&) = default;
};

/// What a world keeps besides its terrain, by name: waypoints, undo steps and the like. In a
/// Changes, one that is empty is deleted.
using Records = std::map<std::string, std::string>;

/// What one transaction writes.
struct Changes {
    std::vector<PlacedChunk> chunks;
    SavedPlayers players;
    std::vector<VoxelPos> finds;  ///< Treasure that has been collected.
    std::optional<WorldClock> clock;
    std::vector<MaterialText> materials;  ///< That models have brought.
    Records records;

    [[nodiscard]] bool empty() const {
        return chunks.empty() && players.empty() && finds.empty() && !clock && materials.empty() &&
               records.empty();
    }
};

enum class Access : std::uint8_t { read, write };

/// Any thread may read, and one at a time may write.
class WorldFile {
public:
    /// Refuses to overwrite anything.
    static void create(const Path& path, const WorldSource& source);

    /// Whether the file starts as a world does. Throws InputError if it cannot be read.
    [[nodiscard]] static bool has_signature(const Path& path);

    /// One record, with no check of the rest. Empty if it cannot be had, for whatever reason.
    [[nodiscard]] static std::string peek_record(const Path& path, const std::string& name);
    /// Throws InputError if that version of `what`, in the file `name`, is not one to be read.
    static void check_version(const std::string& name, std::string_view what, std::int64_t found,
                              int newest);

    /// Checks the whole file, and refuses one that is damaged or newer without changing it.
    /// A world has one writer at a time; a reader sees it as it was when opened.
    WorldFile(const Path& path, Access access, int newest_generator);
    /// A throw-away world in memory.
    explicit WorldFile(const WorldSource& source);
    /// A reader copies into the file what has been saved to the log behind its back.
    ~WorldFile();
    WorldFile(const WorldFile&) = delete;
    WorldFile& operator=(const WorldFile&) = delete;

    /// Unset for a throw-away world.
    [[nodiscard]] const std::optional<Path>& path() const { return path_; }

    [[nodiscard]] const std::string& name() const { return name_; }
    /// These are as they were when the file was opened.
    [[nodiscard]] const WorldSource& source() const { return source_; }
    [[nodiscard]] const SavedPlayers& players() const { return players_; }
    [[nodiscard]] std::optional<SavedPlayer> player() const {
        return players_.contains("") ? std::optional(players_.at("")) : std::nullopt;
    }
    [[nodiscard]] const std::vector<VoxelPos>& finds() const { return finds_; }
    [[nodiscard]] const std::vector<MaterialText>& added_materials() const { return added_; }
    [[nodiscard]] const WorldClock& clock() const { return clock_; }
    /// Once only.
    [[nodiscard]] Records take_records() { return std::move(records_); }
    [[nodiscard]] const std::vector<ChunkPos>& chunk_positions() const { return positions_; }

    /// Of a chunk that has been written.
    [[nodiscard]] Chunk read_chunk(ChunkPos pos, const MaterialTable& materials);

    /// All or nothing, and durable once it returns. With a new `source`, the chunks must hold every
    /// edited chunk, unless the terrain is the same. It throws if the file has been deleted or
    /// replaced, even with no changes. With more than one chunk, or a `source`, it has checkpoints,
    /// after which it must be finished before anything else is written.
    void write(const Changes& changes, const MaterialTable& materials,
               const WorldSource* source = nullptr, const Unfinished& unfinished = {});

    /// Whether saves lie in the log alone, as while a reader is at work. A write tries to move
    /// them.
    [[nodiscard]] bool has_saves_in_log() const { return has_saves_in_log_; }

    /// Makes a saved world of this one, as a reader sees it. Refuses to overwrite anything.
    void copy_to(const Path& path, Readers readers = Readers::anyone);

private:
    void check_and_load(int newest_generator);
    void load_players_and_finds();
    void load_clock();
    void load_materials();
    void load_records();
    struct Write;
    void commit(const Changes& changes, const WorldSource* source, Write& write);
    void empty_log();
    void check_still_there();
    [[nodiscard]] bool is_overwritten() const;

    /// When a file was last written, and its size.
    using FileStamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;
    [[nodiscard]] FileStamp stamp() const;

    std::string name_;
    std::optional<Path> path_;  ///< With no links in it.
    std::optional<File> lock_;  ///< Closed last: closing it would drop SQLite's own locks.
    std::unique_ptr<Database> main_;
    std::mutex main_mutex_;
    std::unique_ptr<Database> reader_;  ///< If there is one, reads do not wait for a commit.
    std::mutex reader_mutex_;
    WorldSource source_;
    SavedPlayers players_;
    std::vector<VoxelPos> finds_;
    std::vector<MaterialText> added_;
    WorldClock clock_;
    Records records_;
    std::vector<ChunkPos> positions_;

    // What the file should hold, to tell when another is copied over it. `main_mutex_` guards them.
    FileStamp stamp_;
    std::int64_t source_checksum_ = 0;
    Assets stored_assets_;
    std::unordered_map<ChunkPos, std::int64_t, ChunkPosHash> checksums_;
    std::atomic<bool> was_overwritten_ = false;
    std::atomic<bool> has_saves_in_log_ = false;
};

}  // namespace karst
