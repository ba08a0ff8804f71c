#pragma once
#include <algorithm>
#include <cstdlib>
#include <memory>
#include <span>
#include <tuple>
#include <type_traits>

namespace karst {

/// As realloc, but it may give more than `bytes`, and says how many. Throws std::bad_alloc, and
/// `block` is then as it was.
[[nodiscard]] std::span<std::byte> grow_block(void* block, std::size_t bytes);

/// A growing array of plain values that kernels write straight into. Unlike std::vector it leaves
/// new room unwritten, and a large one grows by remapping its pages, with no copy.
template <class T>
class PlainVector {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    /// Room for `count` more past the end, until the next call. `advance` then keeps some of them.
    [[nodiscard]] T* room(std::size_t count) {
        if (size_ + count > capacity_) grow(std::max(size_ + count, 2 * capacity_));
        return items_.get() + size_;
    }
    void advance(std::size_t count) { size_ += count; }
    void clear() { size_ = 0; }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::span<T> items() const { return {items_.get(), size_}; }

private:
    struct Free {
        void operator()(T* items) const { std::free(items); }
    };

    void grow(std::size_t capacity) {
        const std::span<std::byte> grown = grow_block(items_.get(), capacity * sizeof(T));
        std::ignore = items_.release();
        items_.reset(reinterpret_cast<T*>(grown.data()));
        capacity_ = grown.size() / sizeof(T);
    }

    std::unique_ptr<T, Free> items_;
    std::size_t size_ = 0, capacity_ = 0;
};

}  // namespace karst
