#include "store/sqlite.hpp"
#include "core/files.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

namespace karst {

void fail_damaged(const std::string& file, const std::string& detail) {
    throw Damage({file}, "the world is damaged: " + detail,
                 "restore it from a backup, or save what is sound with `karst check FILE -o "
                 "NEW.karst`; Karst has not changed the file");
}

std::string uri_of(const std::filesystem::path& path) {
    std::string uri = std::filesystem::absolute(path).has_root_name() ? "file:///" : "file:";
    for (const char c : std::filesystem::absolute(path).generic_string())
        uri += fmt::format("%{:02x}", static_cast<unsigned char>(c));
    return uri;
}

Database::Database(const std::string& uri, int flags, std::string name)
    : name_(std::move(name)), handle_(nullptr, sqlite3_close) {
    sqlite3* opened = nullptr;
    const int code = sqlite3_open_v2(uri.c_str(), &opened,
                                     flags | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
    handle_.reset(opened);
    check(code);
    sqlite3_busy_timeout(opened, patience_ms);
    // A world may come from a stranger, so its schema gets to run no code.
    for (const int option : {SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_ENABLE_VIEW,
                             SQLITE_DBCONFIG_TRUSTED_SCHEMA}) {
        sqlite3_db_config(opened, option, 0, nullptr);
    }
}

void Database::execute(const char* sql) {
    check(sqlite3_exec(handle(), sql, nullptr, nullptr, nullptr));
}

void Database::copy_into(Database& other) {
    sqlite3_backup* backup = sqlite3_backup_init(other.handle(), "main", handle(), "main");
    if (backup == nullptr) return other.check(sqlite3_errcode(other.handle()));
    const int stepped = sqlite3_backup_step(backup, -1);
    other.check(sqlite3_backup_finish(backup));
    other.check(stepped);
}

bool Database::has_moved() const {
    int moved = 0;
    sqlite3_file_control(handle(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    return moved != 0;
}

void Database::fail_transfer() const {
    const int kind = sqlite3_extended_errcode(handle());
    if (kind == SQLITE_IOERR_NOMEM) throw std::bad_alloc();
    const int code = kind == SQLITE_FULL ? ENOSPC : sqlite3_system_errno(handle());
    const std::string detail =
        code != 0 ? std::generic_category().message(code) : sqlite3_errmsg(handle());
    if (kind == SQLITE_IOERR_READ || kind == SQLITE_IOERR_SHORT_READ ||
        kind == SQLITE_IOERR_FSTAT || kind == SQLITE_IOERR_CORRUPTFS)
        throw Error({name_}, "cannot read the world: " + detail,
                    "check that the disk is connected and sound; Karst has not changed the file");
    throw Error({name_}, "cannot write the world: " + detail, remedy_for_failed_write(code));
}

void Database::check(int code) const {
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) return;
    const std::string detail = sqlite3_errmsg(handle());
    switch (code & 0xff) {  // A backup gives extended codes.
        case SQLITE_NOMEM: throw std::bad_alloc();
        case SQLITE_FULL:
        case SQLITE_IOERR: fail_transfer();
        case SQLITE_BUSY:
        case SQLITE_LOCKED:
            throw Error({name_}, "another program has the world locked", "close that program");
        case SQLITE_READONLY:
        case SQLITE_CANTOPEN:
        case SQLITE_PERM:
            throw Error({name_}, "cannot open the world, or its log beside it: " + detail,
                        "make the file and its folder writable, or copy it somewhere that is");
        default: fail_damaged(name_, detail);
    }
}

Statement::Statement(Database& database, const char* sql)
    : database_(database), handle_(nullptr, sqlite3_finalize) {
    sqlite3_stmt* prepared = nullptr;
    database.check(sqlite3_prepare_v2(database.handle(), sql, -1, &prepared, nullptr));
    handle_.reset(prepared);
}

bool Statement::step() {
    const int code = sqlite3_step(handle_.get());
    database_.check(code);
    return code == SQLITE_ROW;
}

std::int64_t Statement::integer(int column) const {
    return sqlite3_column_int64(handle_.get(), column);
}

double Statement::real(int column) const { return sqlite3_column_double(handle_.get(), column); }

std::string_view Statement::bytes(int column) const {
    const auto* data = static_cast<const char*>(sqlite3_column_blob(handle_.get(), column));
    return {data, static_cast<std::size_t>(sqlite3_column_bytes(handle_.get(), column))};
}

void Statement::reset() { sqlite3_reset(handle_.get()); }

void Statement::bind(int index, std::int64_t value) {
    database_.check(sqlite3_bind_int64(handle_.get(), index, value));
}

void Statement::bind(int index, double value) {
    database_.check(sqlite3_bind_double(handle_.get(), index, value));
}

void Statement::bind(int index, const std::string& text) {
    database_.check(
        sqlite3_bind_text64(handle_.get(), index, text.data(), text.size(), nullptr, SQLITE_UTF8));
}

void Statement::bind(int index, Blob blob) {
    database_.check(
        sqlite3_bind_blob64(handle_.get(), index, blob.bytes.data(), blob.bytes.size(), nullptr));
}

}  // namespace karst
