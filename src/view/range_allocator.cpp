#include "view/range_allocator.hpp"

namespace karst {

std::optional<std::uint32_t> RangeAllocator::allocate(std::uint32_t size) {
    const auto fit = by_size_.lower_bound({size, 0});
    if (fit == by_size_.end()) return std::nullopt;
    const std::uint32_t start = fit->second, spare = remove(start) - size;
    if (spare > 0) add(start + size, spare);
    return start;
}

void RangeAllocator::free(std::uint32_t start, std::uint32_t size) {
    if (by_start_.contains(start + size)) size += remove(start + size);
    if (auto before = by_start_.lower_bound(start); before != by_start_.begin()) {
        if (--before; before->first + before->second == start) {
            start = before->first;
            size += remove(start);
        }
    }
    add(start, size);
}

void RangeAllocator::add(std::uint32_t start, std::uint32_t size) {
    by_start_.emplace(start, size);
    by_size_.emplace(size, start);
    free_size_ += size;
}

std::uint32_t RangeAllocator::remove(std::uint32_t start) {
    const std::uint32_t size = by_start_.extract(start).mapped();
    by_size_.erase({size, start});
    free_size_ -= size;
    return size;
}

}  // namespace karst
