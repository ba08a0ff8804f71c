#pragma once
#include "voxel/space.hpp"

namespace karst {

/// A cube of the world, 2^level chunks a side, that is seen as a whole from afar.
struct LodNode {
    static constexpr int max_level = 9;
    /// Along a side of its lattice. With the samples round them, they fill an evaluator's tile.
    static constexpr int cells = 28;

    int level = 0;
    ChunkPos first;  ///< Its lowest chunk; each coordinate is a multiple of its side.

    static constexpr LodNode holding(ChunkPos pos, int level) {
        const std::int32_t mask = -(1 << level);
        return {level, {pos.x & mask, pos.y & mask, pos.z & mask}};
    }
    /// In metres, as is the next.
    [[nodiscard]] constexpr int side() const { return chunk_edge << level; }
    [[nodiscard]] constexpr double step() const { return 1.0 * side() / cells; }
    [[nodiscard]] Vec3 corner() const { return corner_of(origin_of(first)); }
    [[nodiscard]] constexpr ChunkBox chunks() const {
        const int last = (1 << level) - 1;
        return {first, first.moved(last, last, last)};
    }
    [[nodiscard]] constexpr VoxelBox voxels() const {
        return {origin_of(first), voxels_of(chunks().max).max};
    }
    /// Bits 0, 1 and 2 of `octant` are for y, x and z, so that a column's two come together.
    [[nodiscard]] constexpr LodNode child(int octant) const {
        const int half = 1 << (level - 1);
        return {level - 1,
                first.moved((octant >> 1 & 1) * half, (octant & 1) * half, (octant >> 2) * half)};
    }
    [[nodiscard]] double distance_to(Vec3 point) const {
        return glm::length(
            glm::max(glm::max(corner() - point, point - corner() - 1.0 * side()), 0.0));
    }

    /// Parts of the full-detail distance between which a LOD node of level 1 takes over from its
    /// chunks. They are loaded and dropped only beyond that, unseen.
    static constexpr double fade_start = 0.78, fade_end = 0.97;
    /// That cross-fade: from 0, where only its chunks are drawn, to 1.
    [[nodiscard]] double fade(Vec3 eye, double detail) const {
        return std::clamp((distance_to(eye) / detail - fade_start) / (fade_end - fade_start), 0.0,
                          1.0);
    }

    friend constexpr bool operator==(LodNode, LodNode) = default;
};

struct LodNodeHash {
    std::size_t operator()(LodNode lod_node) const noexcept {
        return ChunkPosHash()(lod_node.first) + lod_node.level;
    }
};

}  // namespace karst
