#pragma once
#include <optional>
#include <string>

#include "core/error.hpp"
#include "core/files.hpp"

namespace karst {

/// Reads text a line at a time, in any form that `clean_text` takes. It returns a line as soon as
/// that ends, so a program at the other end of a pipe gets its answer before it sends more.
class LineReader {
public:
    static constexpr std::size_t max_line_bytes = 1 << 16;

    LineReader(File file, const std::string& name) : file_(std::move(file)), where_{name} {}

    /// Without its line end. Throws InputError past `max_line_bytes`; the next call then skips the
    /// rest of that line.
    [[nodiscard]] std::optional<std::string> next();
    /// Of the line that `next` last gave.
    [[nodiscard]] const Location& where() const { return where_; }
    [[nodiscard]] bool is_in_refused_line() const { return is_in_refused_line_; }

    /// A script in a file. Throws InputError if that is no text.
    [[nodiscard]] static LineReader open(const std::string& path);

private:
    /// Whether `count` unread bytes could be had.
    bool fill(std::size_t count);

    File file_;
    Location where_;
    std::string buffer_;
    std::size_t read_ = 0;
    std::string utf16_mark_;  ///< Empty unless the text is UTF-16.
    bool after_return_ = false, is_in_refused_line_ = false;
};

}  // namespace karst
