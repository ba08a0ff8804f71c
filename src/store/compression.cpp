#include "store/compression.hpp"

#include <zstd.h>

#include <new>

namespace karst {
namespace {

constexpr std::size_t max_plain_bytes = 1 << 20;

}  // namespace

std::string compress(std::string_view plain) {
    std::string packed(ZSTD_compressBound(plain.size()), '\0');
    const std::size_t size =
        ZSTD_compress(packed.data(), packed.size(), plain.data(), plain.size(), 1);
    if (ZSTD_isError(size) != 0) throw std::bad_alloc();
    packed.resize(size);
    return packed;
}

std::string decompress(std::string_view packed) {
    const auto size = ZSTD_getFrameContentSize(packed.data(), packed.size());
    if (size > max_plain_bytes) return {};
    std::string plain(size, '\0');
    return ZSTD_decompress(plain.data(), plain.size(), packed.data(), packed.size()) == size ? plain
                                                                                             : "";
}

}  // namespace karst
