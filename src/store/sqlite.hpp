// A thin owner for SQLite's handles, which turns its failures into errors that users can act on.
#pragma once
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "core/error.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace karst {

/// A saved world is not as it was written.
class Damage : public InputError {
public:
    using InputError::InputError;
};

[[noreturn]] void fail_damaged(const std::string& file, const std::string& detail);

/// Escapes every byte, so that nothing in a file's name is read as an option.
[[nodiscard]] std::string uri_of(const std::filesystem::path& path);

struct Blob {
    std::string_view bytes;
};

/// One connection, for one thread at a time.
class Database {
public:
    static constexpr int patience_ms = 5000;  ///< With another connection's lock.

    /// `uri` and `flags` are as for sqlite3_open_v2; `name` is for messages.
    Database(const std::string& uri, int flags, std::string name);

    void execute(const char* sql);
    /// Takes the place of all that `other` holds.
    void copy_into(Database& other);
    /// Whether the file's name no longer leads to it.
    [[nodiscard]] bool has_moved() const;
    /// Throws unless `code` means success.
    void check(int code) const;

    [[nodiscard]] sqlite3* handle() const { return handle_.get(); }

private:
    [[noreturn]] void fail_transfer() const;

    std::string name_;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

/// Values are always bound, never spliced into the SQL.
class Statement {
public:
    Statement(Database& database, const char* sql);

    /// Starts afresh with these parameters, which must outlive the steps.
    template <class... Values>
    Statement& with(const Values&... values) {
        reset();
        int index = 0;
        (bind(++index, values), ...);
        return *this;
    }
    /// Whether there is another row.
    bool step();

    [[nodiscard]] std::int64_t integer(int column) const;
    [[nodiscard]] double real(int column) const;
    /// Of text or a blob; valid until the next step.
    [[nodiscard]] std::string_view bytes(int column) const;

private:
    void reset();
    void bind(int index, std::int64_t value);
    void bind(int index, std::int32_t value) { bind(index, std::int64_t{value}); }
    void bind(int index, double value);
    void bind(int index, const std::string& text);
    void bind(int index, Blob blob);

    Database& database_;
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

/// From the first three columns.
template <class Pos>
Pos position_in(const Statement& row) {
    Pos pos;
    for (int axis = 0; axis < 3; ++axis) pos[axis] = static_cast<std::int32_t>(row.integer(axis));
    return pos;
}

}  // namespace karst
