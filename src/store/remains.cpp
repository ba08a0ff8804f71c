#include "store/remains.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include <fstream>

#include "store/carver.hpp"
#include "store/checksums.hpp"
#include "store/chunk_codec.hpp"

namespace karst {
namespace {

/// Tells each table's rows by their columns, and keeps those that are sound.
class Sorter {
public:
    void take(std::int64_t rowid, std::span<const Column> row) {
        row_ = row;
        std::string kinds;
        for (const Column& column : row) kinds += "-nns"[column.index()];
        if (kinds == "nnnsn") take_chunk();
        if (kinds == "ssnnn") take_world();
        if (kinds == "ss") assets_[text(0)] = FileBytes(text(1));
        if (kinds == "sn" && checksum({text(0)}) == whole(1))
            remains_.others.clock = decode_clock(text(0));
        if (kinds == "snnnnnnn") take_player();
        if (kinds == "nnnn" && checksum({place(position<VoxelPos>())}) == whole(3) &&
            world_box.contains(position<VoxelPos>()))
            remains_.others.finds.push_back(position<VoxelPos>());
        if (kinds == "ssn" && checksum({text(0), text(1)}) == whole(2))
            remains_.others.records[text(0)] = text(1);
        if (kinds == "-ssn" && checksum({text(1), text(2)}) == whole(3))
            materials_[rowid] = {text(1), text(2)};
    }

    Remains finish() && {
        for (auto& [source, sum] : worlds_) {
            source.assets = assets_;
            if (checksum(source) == sum) remains_.source = source;
            remains_.seed = source.seed;
        }
        for (auto& entry : materials_) remains_.others.materials.push_back(std::move(entry.second));
        return std::move(remains_);
    }

private:
    [[nodiscard]] const std::string& text(std::size_t i) const {
        return std::get<std::string>(row_[i]);
    }
    [[nodiscard]] std::int64_t whole(std::size_t i) const {
        return std::holds_alternative<std::int64_t>(row_[i]) ? std::get<std::int64_t>(row_[i]) : 0;
    }
    /// SQLite stores a real number that is whole as an integer.
    [[nodiscard]] double real(std::size_t i) const {
        return std::holds_alternative<double>(row_[i]) ? std::get<double>(row_[i])
                                                       : static_cast<double>(whole(i));
    }
    template <class Pos>
    [[nodiscard]] Pos position() const {
        return {static_cast<std::int32_t>(whole(0)), static_cast<std::int32_t>(whole(1)),
                static_cast<std::int32_t>(whole(2))};
    }

    void take_chunk() {
        const auto pos = position<ChunkPos>();
        if (chunks_of(world_box).contains(pos) && checksum({place(pos), text(3)}) == whole(4))
            remains_.chunks[{pos.x, pos.y, pos.z}] = text(3);
    }
    void take_world() {
        constexpr std::size_t most_tried = 8;
        if (worlds_.size() < most_tried)
            worlds_.emplace_back(
                WorldSource{text(0), text(1), whole(2), static_cast<int>(whole(3))}, whole(4));
    }
    void take_player() {
        const SavedPlayer player{{real(1), real(2), real(3)}, {real(4), real(5)}, whole(6) != 0};
        if (checksum(player) == whole(7) && player.is_in_range())
            remains_.others.players[text(0)] = player;
    }

    std::span<const Column> row_;
    Remains remains_;
    std::vector<std::pair<WorldSource, std::int64_t>> worlds_;  ///< With their checksums.
    Assets assets_;
    std::map<std::int64_t, MaterialText> materials_;
};

/// A copy of a world, with its log folded in if SQLite can do that.
class Copy {
public:
    explicit Copy(const Path& original) {
        std::filesystem::copy_file(original, path);
        std::filesystem::permissions(path, std::filesystem::perms::owner_write,
                                     std::filesystem::perm_options::add);
        std::error_code absent;
        std::filesystem::copy_file(std::filesystem::canonical(original) += "-wal",
                                   Path(path) += "-wal", absent);
        const bool has_log = !absent && std::filesystem::file_size(Path(path) += "-wal") > 0;
        has_lost_log = has_log && !ask("PRAGMA wal_checkpoint(TRUNCATE)", [](const Statement&) {});
    }

    /// Whether `visit` has had every row.
    bool ask(const char* sql, const std::function<void(const Statement&)>& visit) const {
        try {
            Database database(uri_of(path), SQLITE_OPEN_READWRITE, path.string());
            database.execute(
                "PRAGMA writable_schema = ON");  // Which lets a truncated file be read.
            for (Statement row(database, sql); row.step();) visit(row);
            return true;
        } catch (const Error&) {
            return false;
        }
    }

private:
    TempFolder folder_;

public:
    const Path path = folder_ / "copy";
    bool has_lost_log = false;
};

/// The indices know what the tables had, even where those are destroyed.
void count_losses(const Copy& copy, Remains& remains) {
    const auto note_chunk = [&](const Statement& row) {
        const auto pos = position_in<ChunkPos>(row);
        if (chunks_of(world_box).contains(pos)) remains.chunks.try_emplace({pos.x, pos.y, pos.z});
    };
    if (!copy.ask("SELECT x, y, z FROM chunks ORDER BY x, y, z", note_chunk) &&
        !copy.ask("SELECT x, y, z FROM chunks NOT INDEXED", note_chunk))
        remains.losses.emplace_back(
            "perhaps some chunks that cannot be named, as their list is damaged");
    const auto count = [&](const char* sql, const char* what, std::size_t kept) {
        std::int64_t had = 0;
        if (!copy.ask(sql, [&](const Statement& row) { had = row.integer(0); })) {
            remains.losses.push_back(fmt::format("perhaps some {}", what));
        } else if (had > static_cast<std::int64_t>(kept)) {
            remains.losses.push_back(fmt::format("{} of the {} {}", had - kept, had, what));
        }
    };
    count("SELECT count(*) FROM players", "players' places", remains.others.players.size());
    count("SELECT count(*) FROM finds", "finds of treasure", remains.others.finds.size());
    count("SELECT count(*) FROM materials", "materials from models",
          remains.others.materials.size());
    // An older world has no such table.
    bool has_records = !remains.others.records.empty();
    copy.ask("SELECT 1 FROM sqlite_schema WHERE name = 'records'",
             [&](const Statement&) { has_records = true; });
    if (has_records)
        count("SELECT count(*) FROM records", "waypoints, steps to undo and parts of the map",
              remains.others.records.size());
    if (!remains.others.clock)
        remains.losses.emplace_back("the time of day, and which liquids were moving");
    if (copy.has_lost_log)
        remains.losses.emplace_back("the last edits, whose log cannot be applied");
}

}  // namespace

Remains gather_remains(const Path& path) {
    const Copy copy(path);
    std::ifstream file(copy.path, std::ios::binary);
    Sorter sorter;
    carve_rows(
        [&](std::uint64_t offset, std::string& page) {
            file.clear();
            return file.seekg(static_cast<std::streamoff>(offset))
                .read(page.data(), std::ssize(page))
                .good();
        },
        std::filesystem::file_size(copy.path),
        [&](std::int64_t rowid, std::span<const Column> row) { sorter.take(rowid, row); });
    file.close();
    Remains remains = std::move(sorter).finish();
    count_losses(copy, remains);
    return remains;
}

}  // namespace karst
