#pragma once
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

namespace karst {

/// Reads from the front of some bytes. Past their end it gives zeros and stops being `good`.
template <std::endian Order>
struct ByteCursor {
    std::string_view rest;
    bool good = true;

    std::string_view take(std::uint64_t count) {
        good = good && count <= rest.size();
        const std::string_view taken = rest.substr(0, count);
        rest.remove_prefix(taken.size());
        return taken;
    }
    /// Of up to 8 bytes.
    std::uint64_t number(std::size_t bytes) {
        std::uint64_t value = 0, shift = 0;
        for (const char c : take(bytes)) {
            const std::uint64_t byte = static_cast<unsigned char>(c);
            value = Order == std::endian::big ? value << 8U | byte : value | byte << shift;
            shift += 8;
        }
        return value;
    }
};

/// Little-endian.
inline void put_number(std::string& out, std::uint64_t value, std::size_t bytes) {
    for (std::size_t i = 0; i < bytes; ++i) out += static_cast<char>(value >> (8 * i));
}

/// With its length before it, in 4 bytes.
inline void put_sized(std::string& out, std::string_view bytes) {
    put_number(out, bytes.size(), 4);
    out += bytes;
}

}  // namespace karst
