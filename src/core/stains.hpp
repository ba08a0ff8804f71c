#pragma once
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/coords.hpp"
#include "core/image.hpp"

namespace karst {

/// The colour that a solid voxel is tinted: red, green and blue from the lowest byte, then a 1.
enum class Stain : std::uint32_t { none = 0 };

constexpr Stain stain_of(Color c) {
    return static_cast<Stain>(c.r | c.g << 8U | c.b << 16U | 1U << 24U);
}
constexpr Color color_of(Stain stain) {
    const auto bits = static_cast<std::uint32_t>(stain);
    return {static_cast<std::uint8_t>(bits), static_cast<std::uint8_t>(bits >> 8U),
            static_cast<std::uint8_t>(bits >> 16U)};
}

using ChunkStains = std::array<Stain, chunk_volume>;

/// A chunk's stains, as runs in the order of `index_in_chunk`.
class Stains {
public:
    struct Run {
        std::uint16_t first, count;
        Stain stain;
    };

    Stains() = default;
    explicit Stains(const ChunkStains& all);

    [[nodiscard]] bool empty() const { return runs_.empty(); }
    /// In order, and none of them clean.
    [[nodiscard]] std::span<const Run> runs() const { return runs_; }
    [[nodiscard]] Stain at(int index) const { return empty() ? Stain::none : find(index); }
    void unpack(ChunkStains& out) const;

private:
    [[nodiscard]] Stain find(int index) const;

    std::vector<Run> runs_;
    std::vector<std::uint16_t>
        row_starts_;  ///< For each row, the first run that ends past its start.
};

}  // namespace karst
