// Reading and writing the numbers of binary files.
#pragma once
#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "core/error.hpp"

namespace karst {

/// Of any file that is imported, and of what it unpacks to.
inline constexpr std::size_t max_import_bytes = std::size_t{384} << 20;

/// Takes from the front of a file's bytes, which must outlive it. Running out is an InputError.
class ByteReader {
public:
    ByteReader(std::string_view bytes, std::string file, std::endian order)
        : rest_(bytes), file_(std::move(file)), order_(order) {}

    [[nodiscard]] std::size_t left() const { return rest_.size(); }
    std::string_view take(std::uint64_t count) {
        if (count > rest_.size()) fail_short();
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(count);
        return taken;
    }
    /// Up to the next line feed, which is dropped.
    std::string_view line() {
        const std::string_view text = take(rest_.find('\n'));
        take(1);
        return text;
    }
    template <std::integral T>
    T number() {
        const std::string_view bytes = take(sizeof(T));
        std::uint64_t value = 0;
        for (std::size_t i = 0; i < sizeof(T); ++i)
            value = value << 8U | static_cast<unsigned char>(
                                      bytes[order_ == std::endian::big ? i : sizeof(T) - 1 - i]);
        return static_cast<T>(value);
    }
    /// A reader of other bytes of the same file.
    [[nodiscard]] ByteReader over(std::string_view bytes) const { return {bytes, file_, order_}; }

    [[noreturn]] void fail(
        const std::string& cause,
        const std::string& remedy =
            "get a whole copy, or save it again from the program that made it") const {
        throw InputError({file_}, cause, remedy);
    }
    [[noreturn]] void fail_short() const {
        fail("it is truncated or damaged: it ends before the data that it announces");
    }

    /// Takes a zlib or gzip stream, and refuses one that unpacks to more than `limit` bytes.
    [[nodiscard]] std::string inflate(std::size_t limit = max_import_bytes);

private:
    std::string_view rest_;
    std::string file_;
    std::endian order_;
};

/// A zlib stream, packed for speed.
[[nodiscard]] std::string deflate(std::string_view bytes);
[[nodiscard]] std::string gzip(std::string_view bytes);
[[nodiscard]] std::uint32_t crc_of(std::string_view bytes, std::uint32_t so_far = 0);

static_assert(std::endian::native == std::endian::little, "files are written as memory lies");

template <class T>
[[nodiscard]] std::string_view bytes_in(std::span<const T> values) {
    return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

/// Little-endian.
template <class... T>
void append_values(std::string& out, const T&... values) {
    (out.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
}

}  // namespace karst
