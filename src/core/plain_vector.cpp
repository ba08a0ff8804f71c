#include "core/plain_vector.hpp"

#include <new>

#include "os/os.hpp"

namespace karst {

std::span<std::byte> grow_block(void* block, std::size_t bytes) {
    // From 32 MiB glibc gives a block a mapping of its own, and only what is written costs memory.
    constexpr std::size_t large = 1 << 20, mapped = 32 << 20;
    const bool is_large = bytes > large;
    if (is_large) bytes = std::max(bytes, mapped);
    void* grown = std::realloc(block, bytes);
    if (grown == nullptr) throw std::bad_alloc();
    if (is_large) os::prefer_huge_pages(grown, bytes);
    return {static_cast<std::byte*>(grown), bytes};
}

}  // namespace karst
