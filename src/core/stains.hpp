#pragma once
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/coords.hpp"
#include "core/material.hpp"

namespace karst {

/// The colour that a solid voxel is tinted: red, green and blue from the lowest byte, then a 1.
/// Liquid takes no colour, so where it flows this holds its Current instead, then a 2.
enum class Stain : std::uint32_t { none = 0 };

constexpr Stain stain_of(Color c) {
    return static_cast<Stain>(c.r | c.g << 8U | c.b << 16U | 1U << 24U);
}
constexpr Color color_of(Stain stain) {
    const auto bits = static_cast<std::uint32_t>(stain);
    return {static_cast<std::uint8_t>(bits), static_cast<std::uint8_t>(bits >> 8U),
            static_cast<std::uint8_t>(bits >> 16U)};
}

/// What has brought a liquid to a voxel. A source has none.
struct Current {
    static constexpr int full = 240, max_fall = 512;

    int strength = 0;     ///< From 1; it falls with each step from the source.
    bool is_sea = false;  ///< It comes from the flood, and finds its level.
    int fallen =
        0;  ///< Voxels below its source. The limit ends a stream that has nothing to land on.
};

constexpr Stain mark_of(Current current) {
    return static_cast<Stain>(current.strength | (current.is_sea ? 1 << 8 : 0) |
                              current.fallen << 9 | 2 << 24);
}
constexpr bool is_flow(Stain stain) { return static_cast<std::uint32_t>(stain) >> 24U == 2; }
constexpr Current current_of(Stain mark) {
    return {std::clamp<int>(color_of(mark).r, 1, Current::full), (color_of(mark).g & 1) != 0,
            std::min(static_cast<int>(static_cast<std::uint32_t>(mark) >> 9U & 0x7fff),
                     Current::max_fall)};
}
/// For a number from a file or a peer.
constexpr bool is_well_formed(Stain stain) {
    return stain == Stain::none ||
           stain == (is_flow(stain) ? mark_of(current_of(stain)) : stain_of(color_of(stain)));
}

/// Whether a voxel of that material can hold it.
inline bool suits(Stain stain, Material material, const MaterialTable& materials) {
    return stain == Stain::none ||
           (is_flow(stain) ? materials.is_liquid(material) : materials.is_solid(material));
}
/// Of the surface of a liquid with that mark, or with none.
constexpr double height_of(Stain mark) {
    if (mark == Stain::none) return liquid_height;
    const Current current = current_of(mark);
    return liquid_height *
           std::min(current.strength / (current.is_sea ? 64.0 : Current::full), 1.0);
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
