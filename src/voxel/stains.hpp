#pragma once
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "voxel/coords.hpp"
#include "voxel/material.hpp"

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

/// What has brought a liquid to a voxel. A source has none.
struct Current {
    static constexpr int full = 240, max_fall = 512;

    int strength = 0;     ///< From 1; it falls with each step from the source.
    bool is_sea = false;  ///< It comes from the flood, and finds its level.
    int fallen =
        0;  ///< Voxels below its source. The limit ends a stream that has nothing to land on.
};

/// What a voxel may hold besides its material and density. It is a tagged union of nothing, a
/// solid's Stain, a flowing liquid's Current, and how full a source of a sloping river is.
class VoxelAttribute {
public:
    constexpr VoxelAttribute() = default;
    constexpr VoxelAttribute(Stain stain) : bits_(static_cast<std::uint32_t>(stain)) {}
    constexpr explicit VoxelAttribute(Current flow)
        : bits_(flow.strength | (flow.is_sea ? 1 << 8 : 0) | flow.fallen << 9 | flow_tag << 24) {}

    /// For a source whose surface lies this far up its voxel, between 0 and 1.
    static constexpr VoxelAttribute part_full(double part) {
        VoxelAttribute made;
        made.bits_ = std::clamp(static_cast<int>(part * Current::full), 1, Current::full - 1) |
                     source_bit | flow_tag << 24;
        return made;
    }

    /// The number that files and messages hold. One that is out of range reads as the nearest that
    /// is not.
    [[nodiscard]] constexpr std::uint32_t bits() const { return bits_; }
    static constexpr VoxelAttribute from_bits(std::uint32_t bits) {
        if (bits == 0) return {};
        if (bits >> 24 == flow_tag && (bits & source_bit) != 0)
            return part_full(((bits & 255) + 0.5) / Current::full);
        return bits >> 24 == flow_tag ? VoxelAttribute(flow_in(bits))
                                      : stain_of(color_of(static_cast<Stain>(bits)));
    }
    /// The same of its low three bytes, which a world file holds for a voxel of that material.
    static VoxelAttribute from_bits(std::uint32_t low, Material material,
                                    const MaterialTable& materials) {
        return from_bits(low | (materials.is_liquid(material) ? flow_tag : 1U) << 24);
    }

    [[nodiscard]] constexpr bool empty() const { return bits_ == 0; }
    /// Each is none unless that is what it holds.
    [[nodiscard]] constexpr Stain stain() const {
        return is_of_liquid() ? Stain::none : static_cast<Stain>(bits_);
    }
    [[nodiscard]] constexpr std::optional<Current> flow() const {
        return is_of_liquid() && (bits_ & source_bit) == 0 ? std::optional(flow_in(bits_))
                                                           : std::nullopt;
    }
    [[nodiscard]] constexpr bool is_of_liquid() const { return bits_ >> 24 == flow_tag; }
    /// Of the surface of a liquid that holds it, over the voxel's bottom.
    [[nodiscard]] constexpr double surface_height() const {
        if (empty()) return liquid_height;
        const Current current = flow_in(bits_);
        return liquid_height *
               std::min(current.strength / (current.is_sea ? 64.0 : Current::full), 1.0);
    }

    /// Whether a voxel of that material can hold it.
    [[nodiscard]] bool suits(Material material, const MaterialTable& materials) const {
        return empty() ||
               (is_of_liquid() ? materials.is_liquid(material) : materials.is_solid(material));
    }
    friend constexpr bool operator==(VoxelAttribute, VoxelAttribute) = default;

private:
    static constexpr std::uint32_t flow_tag = 2, source_bit = 1 << 23;
    static constexpr Current flow_in(std::uint32_t bits) {
        return {std::clamp(static_cast<int>(bits & 255), 1, Current::full), (bits >> 8 & 1) != 0,
                std::min(static_cast<int>(bits >> 9 & 0x7fff), Current::max_fall)};
    }

    std::uint32_t bits_ = 0;
};

using ChunkAttributes = std::array<VoxelAttribute, chunk_volume>;

/// A chunk's attributes, run-length encoded in the order of `index_in_chunk`.
class AttributeRuns {
public:
    struct Run {
        std::uint16_t first, count;
        VoxelAttribute attribute;
    };

    AttributeRuns() = default;
    explicit AttributeRuns(const ChunkAttributes& all);

    [[nodiscard]] bool empty() const { return runs_.empty(); }
    /// In order, and none of them empty.
    [[nodiscard]] std::span<const Run> runs() const { return runs_; }
    [[nodiscard]] VoxelAttribute at(int index) const {
        return empty() ? VoxelAttribute() : find(index);
    }
    void unpack(ChunkAttributes& out) const;

private:
    [[nodiscard]] VoxelAttribute find(int index) const;

    std::vector<Run> runs_;
    std::vector<std::uint16_t>
        row_starts_;  ///< For each row, the first run that ends past its start.
};

}  // namespace karst
