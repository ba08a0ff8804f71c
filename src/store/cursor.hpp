#pragma once
#include <bit>
#include <cstdint>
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

}  // namespace karst
