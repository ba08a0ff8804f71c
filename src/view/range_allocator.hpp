#pragma once
#include <cstdint>
#include <map>
#include <optional>
#include <set>

namespace karst {

/// Hands out parts of a range: the best fit, with neighbours merged as they come back.
class RangeAllocator {
public:
    explicit RangeAllocator(std::uint32_t size) { add(0, size); }

    /// The part's start.
    [[nodiscard]] std::optional<std::uint32_t> allocate(std::uint32_t size);
    void free(std::uint32_t start, std::uint32_t size);
    [[nodiscard]] std::uint32_t free_size() const { return free_size_; }

private:
    void add(std::uint32_t start, std::uint32_t size);
    /// Returns the size of the free part that it removes.
    std::uint32_t remove(std::uint32_t start);

    std::map<std::uint32_t, std::uint32_t> by_start_;
    std::set<std::pair<std::uint32_t, std::uint32_t>> by_size_;
    std::uint32_t free_size_ = 0;
};

}  // namespace karst
