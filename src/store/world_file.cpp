#include "store/world_file.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include "os/os.hpp"
#include "store/checksums.hpp"
#include "store/chunk_codec.hpp"

namespace karst {
namespace {

constexpr std::string_view sqlite_magic{"SQLite format 3\0", 16};
constexpr std::string_view application_id = "KRST";
constexpr std::size_t header_bytes = 100;

constexpr const char* schema = R"(
PRAGMA application_id = 0x4b525354;
CREATE TABLE world (name TEXT NOT NULL, recipe BLOB NOT NULL, seed INTEGER NOT NULL,
                    generator INTEGER NOT NULL, checksum INTEGER NOT NULL);
CREATE TABLE assets (path TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE players (name TEXT PRIMARY KEY, x REAL, y REAL, z REAL, yaw REAL, pitch REAL,
                      flying INTEGER, checksum INTEGER NOT NULL);
CREATE TABLE chunks (x INTEGER, y INTEGER, z INTEGER, data BLOB NOT NULL,
                     checksum INTEGER NOT NULL, PRIMARY KEY (x, y, z));
CREATE TABLE finds (x INTEGER, y INTEGER, z INTEGER, checksum INTEGER NOT NULL,
                    PRIMARY KEY (x, y, z));
CREATE TABLE clock (data BLOB NOT NULL, checksum INTEGER NOT NULL);
CREATE TABLE materials (number INTEGER PRIMARY KEY, name TEXT NOT NULL, definition TEXT NOT NULL,
                        checksum INTEGER NOT NULL);
)";

/// `stored` are the files that the database has.
void put_source(Database& database, const WorldSource& source, std::int64_t sum,
                const Assets& stored) {
    database.execute("DELETE FROM world");
    Statement(database, "INSERT INTO world VALUES (?, ?, ?, ?, ?)")
        .with(source.name, Blob{source.recipe}, source.seed, source.generator_version, sum)
        .step();
    // A change of recipe seldom changes its files, which may be large.
    for (const auto& [path, data] : stored) {
        if (!source.assets.contains(path))
            Statement(database, "DELETE FROM assets WHERE path = ?").with(path).step();
    }
    for (const auto& [path, data] : source.assets) {
        if (const auto old = stored.find(path); old == stored.end() || old->second != data)
            Statement(database, "REPLACE INTO assets VALUES (?, ?)")
                .with(path, Blob{data.view()})
                .step();
    }
}

void put_records(Database& database, const Records& records) {
    if (records.empty()) return;
    // A world gains the table with its first record.
    database.execute(
        "CREATE TABLE IF NOT EXISTS records (name TEXT PRIMARY KEY, data BLOB NOT NULL, checksum "
        "INTEGER NOT NULL)");
    Statement put(database, "REPLACE INTO records VALUES (?, ?, ?)"),
        erase(database, "DELETE FROM records WHERE name = ?");
    for (const auto& [name, data] : records)
        (data.empty() ? erase.with(name) : put.with(name, Blob{data}, checksum({name, data})))
            .step();
}

void put_clock(Database& database, const WorldClock& clock) {
    const std::string data = encode_clock(clock);
    Statement(database, "REPLACE INTO clock (rowid, data, checksum) VALUES (1, ?, ?)")
        .with(Blob{data}, checksum({data}))
        .step();
}

std::unique_ptr<Database> new_database(const WorldSource& source, const std::string& name) {
    auto database = std::make_unique<Database>(":memory:", SQLITE_OPEN_READWRITE, name);
    database->execute("PRAGMA secure_delete = ON");
    database->execute(schema);
    database->execute(fmt::format("PRAGMA user_version = {}", world_format_version).c_str());
    put_source(*database, source, checksum(source), {});
    put_clock(*database, {});
    return database;
}

/// The log of a deleted world would be replayed into a new one of its name.
void remove_orphaned_log(const Path& path) {
    std::error_code ignored;
    if (std::filesystem::exists(path, ignored) || ignored) return;
    for (const char* suffix : {"-wal", "-shm"})
        std::filesystem::remove(path.string() + suffix, ignored);
}

bool is_there(const Path& path) {
    std::error_code ignored;
    return std::filesystem::exists(path, ignored);
}

}  // namespace

void WorldFile::check_version(const std::string& name, std::string_view what, std::int64_t found,
                              int newest) {
    if (found < 1) fail_damaged(name, fmt::format("its {} version is {}", what, found));
    if (found <= newest) return;
    throw InputError(
        {name},
        fmt::format(
            "the world is from a newer Karst: its {} version is {}, and this one reads up to {}",
            what, found, newest),
        "update Karst; the file is unchanged");
}

void WorldFile::create(const Path& path, const WorldSource& source) {
    WorldFile(source).copy_to(path);
}

void WorldFile::copy_to(const Path& path, Readers readers) {
    const std::lock_guard lock(main_mutex_);
    AtomicFile atomic_file(path, IfExists::refuse, readers);
    {
        Database copy(uri_of(atomic_file.temporary_name()), SQLITE_OPEN_READWRITE, path.string());
        copy.execute("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF");
        main_->copy_into(copy);
    }
    atomic_file.write_at(18, "\2\2");  // The header's mark for write-ahead logging.
    remove_orphaned_log(path);
    atomic_file.finish();
}

bool WorldFile::has_signature(const Path& path) {
    return File::open(path).read_some(sqlite_magic.size()) == sqlite_magic;
}

WorldFile::WorldFile(const WorldSource& source)
    : name_(source.name),
      main_(new_database(source, name_)),
      source_(source),
      stored_assets_(source.assets) {}

WorldFile::WorldFile(const Path& path, Access access, int newest_generator)
    : name_(path.string()), lock_(File::open(path)) {
    lock_->protect_locks();
    const std::string header = lock_->read_some(header_bytes);
    if (header.size() < header_bytes || !header.starts_with(sqlite_magic) ||
        header.substr(68, 4) != application_id) {
        throw Damage(
            {name_}, "this is not a Karst world, or its start is damaged",
            "check the name, restore it from a backup, or try `karst check FILE -o NEW.karst`");
    }
    if (access == Access::write && !lock_->try_lock()) {
        throw Error({name_}, "the world is in use: another Karst has it open for writing",
                    "close the other one first");
    }
    const Path& real = path_.emplace(std::filesystem::canonical(path));
    const bool has_log = is_there(real.string() + "-wal");
    const bool writable = os::may_write(real) && os::may_write(real.parent_path());
    if (access == Access::write && !writable) {
        throw Error({name_}, "the world or its folder is read-only",
                    "make both writable, or copy the world elsewhere");
    }
    // Readers ask to write too, where they may, as only then does SQLite tidy its log away.
    const int flags = writable ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY;
    main_ = std::make_unique<Database>(uri_of(real) + (writable || has_log ? "" : "?immutable=1"),
                                       flags, name_);

    // Until the world proves sound, closing must not fold a crashed writer's log into it.
    sqlite3_db_config(main_->handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, int{has_log}, nullptr);
    // With no old rows left in free pages, a salvage cannot take one for the latest.
    main_->execute(
        "PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA cell_size_check = ON; BEGIN");
    try {
        check_and_load(newest_generator);
    } catch (const Damage& error) {
        if (!has_log) throw;
        throw Damage({name_}, error.cause(),
                     fmt::format("{}. A backup must not have the old {}-wal beside it",
                                 error.remedy(), name_));
    }
    sqlite3_db_config(main_->handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, nullptr);
    if (access == Access::write) {
        // Each write empties the log itself, as a step of its own.
        main_->execute("COMMIT; PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0");
        reader_ = std::make_unique<Database>(uri_of(real), SQLITE_OPEN_READONLY, name_);
        reader_->execute("PRAGMA user_version");  // Opens the log while the name still leads to it.
        empty_log();
    }
}

WorldFile::~WorldFile() {
    if (!path_) return;
    if (was_overwritten_) {
        sqlite3_db_config(main_->handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
    } else if (!reader_) {
        sqlite3_exec(main_->handle(), "COMMIT; PRAGMA wal_checkpoint(PASSIVE)", nullptr, nullptr,
                     nullptr);
    } else if (!has_saves_in_log_) {
        remove_orphaned_log(*path_);
    }
}

void WorldFile::check_and_load(int newest_generator) {
    Statement version(*main_, "PRAGMA user_version");
    version.step();
    check_version(name_, "format", version.integer(0), world_format_version);

    Statement integrity(*main_, "PRAGMA integrity_check(1)");
    if (!integrity.step() || integrity.bytes(0) != "ok")
        fail_damaged(name_, "its tables fail SQLite's integrity check");

    Statement world(*main_, "SELECT name, recipe, seed, generator, checksum FROM world");
    if (!world.step()) fail_damaged(name_, "its recipe is missing");
    check_version(name_, "generator", world.integer(3), newest_generator);
    source_ = {std::string(world.bytes(0)), std::string(world.bytes(1)), world.integer(2),
               static_cast<int>(world.integer(3))};
    for (Statement assets(*main_, "SELECT path, data FROM assets"); assets.step();) {
        source_.assets.emplace(assets.bytes(0), assets.bytes(1));
    }
    stored_assets_ = source_.assets;
    source_checksum_ = world.integer(4);
    if (checksum(source_) != source_checksum_) fail_damaged(name_, "its recipe fails its checksum");

    for (Statement chunks(*main_, "SELECT x, y, z, data, checksum FROM chunks"); chunks.step();) {
        const auto pos = position_in<ChunkPos>(chunks);
        if (checksum({place(pos), chunks.bytes(3)}) != chunks.integer(4) ||
            !chunks_of(world_box).contains(pos)) {
            fail_damaged(name_, fmt::format("chunk {} fails its checksum", place(pos)));
        }
        positions_.push_back(pos);
        checksums_[pos] = chunks.integer(4);
    }

    load_players_and_finds();
    load_clock();
    load_materials();
    load_records();
}

void WorldFile::load_records() {
    if (!Statement(*main_, "SELECT 1 FROM sqlite_schema WHERE name = 'records'").step()) return;
    for (Statement row(*main_, "SELECT name, data, checksum FROM records"); row.step();) {
        if (checksum({row.bytes(0), row.bytes(1)}) != row.integer(2))
            fail_damaged(name_, "a record fails its checksum");
        records_.emplace(row.bytes(0), row.bytes(1));
    }
}

std::string WorldFile::peek_record(const Path& path, const std::string& name) {
    try {
        Database alone(uri_of(path) + "?immutable=1", SQLITE_OPEN_READONLY, path.string());
        Statement row(alone, "SELECT data, checksum FROM records WHERE name = ?");
        return row.with(name).step() && checksum({name, row.bytes(0)}) == row.integer(1)
                   ? std::string(row.bytes(0))
                   : "";
    } catch (const Error&) {
        return "";
    }
}

void WorldFile::load_materials() {
    for (Statement row(*main_, "SELECT name, definition, checksum FROM materials ORDER BY number");
         row.step();) {
        if (checksum({row.bytes(0), row.bytes(1)}) != row.integer(2))
            fail_damaged(name_, "a material fails its checksum");
        added_.push_back({std::string(row.bytes(0)), std::string(row.bytes(1))});
    }
}

void WorldFile::load_clock() {
    Statement row(*main_, "SELECT data, checksum FROM clock");
    std::optional<WorldClock> clock = row.step() && checksum({row.bytes(0)}) == row.integer(1)
                                          ? decode_clock(row.bytes(0))
                                          : std::nullopt;
    if (!clock) fail_damaged(name_, "its clock fails its checksum");
    clock_ = *std::move(clock);
}

void WorldFile::load_players_and_finds() {
    for (Statement row(*main_, "SELECT x, y, z, yaw, pitch, flying, checksum, name FROM players");
         row.step();) {
        const SavedPlayer player{{row.real(0), row.real(1), row.real(2)},
                                 {row.real(3), row.real(4)},
                                 row.integer(5) != 0};
        if (!player.is_in_range()) fail_damaged(name_, "a player is outside the world");
        if (checksum(player) != row.integer(6)) fail_damaged(name_, "a player fails its checksum");
        players_.emplace(row.bytes(7), player);
    }
    for (Statement row(*main_, "SELECT x, y, z, checksum FROM finds"); row.step();) {
        const auto voxel = position_in<VoxelPos>(row);
        if (checksum({place(voxel)}) != row.integer(3) || !world_box.contains(voxel))
            fail_damaged(name_, "a found treasure fails its checksum");
        finds_.push_back(voxel);
    }
}

Chunk WorldFile::read_chunk(ChunkPos pos, const MaterialTable& materials) {
    std::string data;
    {
        const std::lock_guard lock(reader_ ? reader_mutex_ : main_mutex_);
        // An overwritten file may have a sound chunk of another world there.
        if (was_overwritten_)
            throw Error({name_}, "the world's file was overwritten while it was open",
                        "open it again");
        Statement row(reader_ ? *reader_ : *main_,
                      "SELECT data, checksum FROM chunks WHERE x = ? AND y = ? AND z = ?");
        if (row.with(pos.x, pos.y, pos.z).step() &&
            checksum({place(pos), row.bytes(0)}) == row.integer(1))
            data = row.bytes(0);
    }
    std::optional<Chunk> chunk = decode_chunk(data, materials);
    if (!chunk) fail_damaged(name_, fmt::format("chunk {} cannot be read", place(pos)));
    return *std::move(chunk);
}

struct WorldFile::Write {
    Unfinished summing;
    std::int64_t source_sum = 0;
    std::vector<std::string> encoded;  ///< The chunks so far.
    std::vector<std::int64_t> sums;    ///< Of those that the open transaction has.
    bool is_committed = false;
};

void WorldFile::write(const Changes& changes, const MaterialTable& materials,
                      const WorldSource* source, const Unfinished& unfinished) {
    auto& write = unfinished.state<Write>();
    if (source != nullptr) write.source_sum = checksum_in_steps(*source, write.summing);
    for (std::vector<std::string>& encoded = write.encoded;
         encoded.size() < changes.chunks.size();) {
        encoded.push_back(encode_chunk(*changes.chunks[encoded.size()].chunk, materials));
        if (encoded.size() < changes.chunks.size()) checkpoint();
    }

    const std::lock_guard lock(main_mutex_);
    if (reader_ && write.sums.empty()) check_still_there();
    if (!write.is_committed && (!changes.empty() || source != nullptr)) {
        commit(changes, source, write);
        write.is_committed = true;
        has_saves_in_log_ = reader_ != nullptr;
        if (changes.chunks.size() > 1) checkpoint();
    }
    if (!reader_) return;
    if (has_saves_in_log_) empty_log();
    check_still_there();
}

void WorldFile::commit(const Changes& changes, const WorldSource* source, Write& write) {
    const std::vector<PlacedChunk>& chunks = changes.chunks;
    std::vector<std::int64_t>& sums = write.sums;
    try {
        if (sums.empty()) {
            main_->execute("BEGIN IMMEDIATE");
            if (source != nullptr) put_source(*main_, *source, write.source_sum, stored_assets_);
        }
        Statement put(*main_, "REPLACE INTO chunks VALUES (?, ?, ?, ?, ?)");
        while (sums.size() < chunks.size()) {
            const ChunkPos pos = chunks[sums.size()].pos;
            const std::string& data = write.encoded[sums.size()];
            sums.push_back(checksum({place(pos), data}));
            put.with(pos.x, pos.y, pos.z, Blob{data}, sums.back()).step();
            if (chunks.size() > 1) checkpoint();
        }
        for (const auto& [key, player] : changes.players) {
            Statement(*main_, "REPLACE INTO players VALUES (?, ?, ?, ?, ?, ?, ?, ?)")
                .with(key, player.feet.x, player.feet.y, player.feet.z, player.look.yaw,
                      player.look.pitch, int{player.flying}, checksum(player))
                .step();
        }
        for (const VoxelPos voxel : changes.finds) {
            Statement(*main_, "REPLACE INTO finds VALUES (?, ?, ?, ?)")
                .with(voxel.x, voxel.y, voxel.z, checksum({place(voxel)}))
                .step();
        }
        for (const auto& [name, definition] : changes.materials)
            Statement(*main_, "INSERT INTO materials VALUES (NULL, ?, ?, ?)")
                .with(name, definition, checksum({name, definition}))
                .step();
        if (changes.clock) put_clock(*main_, *changes.clock);
        put_records(*main_, changes.records);
        main_->execute("COMMIT");
    } catch (const GivenUp&) {
        throw;  // The transaction stays open for the next attempt.
    } catch (...) {
        sqlite3_exec(main_->handle(), "ROLLBACK", nullptr, nullptr, nullptr);
        throw;
    }
    if (source != nullptr) {
        source_checksum_ = write.source_sum;
        stored_assets_ = source->assets;
    }
    for (std::size_t i = 0; i < chunks.size() && reader_; ++i) checksums_[chunks[i].pos] = sums[i];
}

/// Emptying the log at once keeps the file whole by itself, should it be copied, renamed or
/// replaced after a crash. If a reader or a full disk prevents that, the log still has it all.
void WorldFile::empty_log() {
    sqlite3_busy_timeout(main_->handle(), 0);
    has_saves_in_log_ =
        sqlite3_wal_checkpoint_v2(main_->handle(), nullptr, SQLITE_CHECKPOINT_TRUNCATE, nullptr,
                                  nullptr) != SQLITE_OK;
    sqlite3_busy_timeout(main_->handle(), Database::patience_ms);
    stamp_ = stamp();
}

WorldFile::FileStamp WorldFile::stamp() const {
    std::error_code ignored;
    return {std::filesystem::last_write_time(*path_, ignored),
            std::filesystem::file_size(*path_, ignored)};
}

/// A row that fails its checksum is damage. A sound one that Karst did not write is another
/// world's.
bool WorldFile::is_overwritten() const {
    if (stamp().second != stamp_.second) return true;
    bool is_same_world = false;
    try {
        Database alone(uri_of(*path_) + "?immutable=1", SQLITE_OPEN_READONLY, name_);
        Statement world(alone, "SELECT checksum FROM world");
        is_same_world = world.step() && world.integer(0) == source_checksum_;
        std::size_t rows = 0;
        for (Statement row(alone, "SELECT x, y, z, data, checksum FROM chunks"); row.step();
             ++rows) {
            const auto pos = position_in<ChunkPos>(row);
            const auto written = checksums_.find(pos);
            if ((written == checksums_.end() || written->second != row.integer(4)) &&
                checksum({place(pos), row.bytes(3)}) == row.integer(4))
                return true;
        }
        return !is_same_world || rows != checksums_.size();
    } catch (const Damage&) {
        return !is_same_world;
    }
}

void WorldFile::check_still_there() {
    const auto fail = [&](const char* how) {
        throw Error(
            {name_},
            fmt::format("the world's file was {} while it was open, so nothing can be saved in it",
                        how),
            "keep the world in a new file, with the command `save NEW.karst`");
    };
    if (main_->has_moved()) {
        if (is_there(*path_)) fail("replaced");
        if (lock_->is_deleted()) fail("deleted");
        // A renamed file is written as before, but its log has stayed behind under the old name.
        if (has_saves_in_log_) empty_log();
        if (has_saves_in_log_) fail("renamed");
        return;
    }
    // With an empty log, nothing of Karst's writes to the file.
    if (!was_overwritten_ && !has_saves_in_log_ && stamp() != stamp_) {
        was_overwritten_ = is_overwritten();
        stamp_ = stamp();
        sqlite3_db_release_memory(main_->handle());
    }
    if (was_overwritten_) fail("overwritten");
}

}  // namespace karst
