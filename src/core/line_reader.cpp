#include "core/line_reader.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/text.hpp"

namespace karst {

LineReader LineReader::open(const std::string& path) {
    if (const auto kind = std::filesystem::is_regular_file(path)
                              ? binary_kind(File::open(path).read_some(4096))
                              : std::nullopt)
        throw InputError({path}, fmt::format("this is {}, and not a script", *kind),
                         "give a text file with one command on each line");
    return {File::open(path), path};
}

bool LineReader::fill(std::size_t count) {
    while (buffer_.size() - read_ < count) {
        const std::string more = file_.read_some(max_line_bytes);
        if (more.empty()) return false;
        buffer_ = buffer_.substr(std::exchange(read_, 0)) + more;
    }
    return true;
}

std::optional<std::string> LineReader::next() {
    if (!is_in_refused_line_ && ++where_.line == 1 && fill(1) &&
        (buffer_[0] == '\xff' || buffer_[0] == '\xfe') && fill(2)) {
        utf16_mark_ = buffer_.substr(0, 2);
    }
    const std::size_t unit = utf16_mark_.empty() ? 1 : 2;
    const std::size_t low_byte = utf16_mark_.starts_with('\xfe') ? 1 : 0;
    std::string line;
    while (fill(unit)) {
        const std::string_view code = std::string_view(buffer_).substr(read_, unit);
        read_ += unit;
        const char c = unit == 1 || code[1 - low_byte] == 0 ? code[low_byte] : '?';
        if (std::exchange(after_return_, c == '\r') && c == '\n') continue;
        if (c == '\r' || c == '\n')
            return std::exchange(is_in_refused_line_, false) ? next()
                                                             : clean_text(utf16_mark_ + line);
        if (!is_in_refused_line_) line += code;
        if (line.size() > max_line_bytes) {
            is_in_refused_line_ = true;
            throw InputError(
                where_,
                fmt::format("the line is longer than the limit of {} bytes", max_line_bytes),
                "put one command on each line");
        }
    }
    is_in_refused_line_ = false;
    if (line.empty()) return std::nullopt;
    return clean_text(utf16_mark_ + line);
}

}  // namespace karst
