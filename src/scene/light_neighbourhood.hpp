#pragma once
#include <glm/vec3.hpp>
#include <vector>

#include "light/chunk_light.hpp"
#include "mesh/neighbourhood.hpp"

namespace karst {

/// The light and the surfaces in and just round a chunk, laid out for quick reading. Positions are
/// from the chunk's lowest voxel. Owns working memory, so each thread needs its own.
class LightNeighbourhood {
public:
    static constexpr int bounce_reach = 4;  ///< Voxels over which a surface tints another.
    static constexpr int side = chunk_edge + 2 * light_margin;
    static constexpr std::array<int, 3> steps = {1, side* side, side};
    static constexpr std::uint32_t opaque = 1U << 31;

    /// Of a floor's view, in 64ths, that a wall takes up from each distance.
    static constexpr std::array<int, bounce_reach> shares = {26, 17, 9, 4};

    /// What a surface that filled the view would add to each colour of light, in 16ths. A bright
    /// one adds a little, and a vivid one takes away the colours that it lacks; darkening is left
    /// to the ambient occlusion.
    static glm::ivec3 tint_from(Color color);

    /// The cells that will be asked about. They lie within `light_margin` of the chunk.
    struct Rows {
        std::array<std::uint64_t, side> by_layer{};  ///< A bit for each z.
        std::array<std::uint64_t, side>
            past_ends{};  ///< Those of them with cells outside the chunk's x.
        VoxelBox bounced = VoxelBox::nothing();  ///< Holds those whose bounces will be.

        void add(const VoxelBox& cells, bool with_bounce) {
            const std::uint64_t bits = (std::uint64_t{2} << (cells.max.z + light_margin)) -
                                       (std::uint64_t{1} << (cells.min.z + light_margin));
            const std::uint64_t past = cells.min.x < 0 || cells.max.x >= chunk_edge ? bits : 0;
            for (int y = cells.min.y; y <= cells.max.y; ++y) {
                by_layer[y + light_margin] |= bits;
                past_ends[y + light_margin] |= past;
            }
            if (with_bounce) bounced = bounced.joined(cells);
        }
    };

    /// `voxels` must outlive the questions.
    void gather(const Neighbourhood& voxels, const LightAround& light, const Rows& rows);

    static constexpr int index_of(VoxelPos p) {
        return p.x + light_margin + (p.y + light_margin) * steps[1] +
               (p.z + light_margin) * steps[2];
    }
    /// Just `opaque`, or else the levels of red, green, blue and sky from the lowest byte.
    [[nodiscard]] std::uint32_t cell(int index) const { return cells_[index]; }

    /// The same for a shaped block that stops light, and so has none: the most of each level beside
    /// it, on the sides that it leaves open. Those cells must have been gathered.
    [[nodiscard]] std::uint32_t borrowed(VoxelPos p) const;

    /// What the nearest opaque surface from an open cell that way adds to each colour of its light
    /// or takes from it, in steps of VertexLight::bounce. Each is in a signed field of 21 bits, so
    /// that these add up as they are.
    template <int Axis, int Sign>
    [[nodiscard]] std::int64_t bounce(VoxelPos p) const {
        unsigned hits = 0;
        for (int step = 1; step <= bounce_reach; ++step)
            hits |= is_opaque(p.along(Axis, Sign * step)) << (step - 1);
        if (hits == 0) return 0;
        const int gap = std::countr_zero(hits);
        return tint_of(p.along(Axis, Sign * (gap + 1)), Axis != 1  ? 1
                                                        : Sign < 0 ? 0
                                                                   : 2) *
               shares[gap];
    }
    /// The bytes of VertexLight::bounce for the sum of some bounces, each with its weight out of
    /// 256.
    static std::uint32_t bounce_bytes(std::int64_t weighted);

private:
    struct Tint {
        Stain color;
        std::int64_t packed;
    };

    static constexpr int rim = light_margin + bounce_reach, bit_side = chunk_edge + 2 * rim;

    [[nodiscard]] unsigned is_opaque(VoxelPos p) const {
        return opaque_[(p.y + rim) * bit_side + p.z + rim] >> (p.x + rim) & 1;
    }
    /// `facing` is 0 for its top, 1 for a side and 2 for its bottom.
    [[nodiscard]] std::int64_t tint_of(VoxelPos p, int facing) const {
        const int which = index_around(chunk_of(p)), index = index_in_chunk(p);
        const Chunk& chunk = *voxels_->chunks[which];
        const Stain stain = chunk.attributes().at(index).stain();
        const MaterialInfo& material = voxels_->materials[chunk.at(index)];
        const Color color = stain != Stain::none ? color_of(stain) : material.surface(facing).color;
        const Stain key = stain_of(color);
        Tint& known = tints_[static_cast<std::uint32_t>(key) * 0x9e3779b1U >> 24];
        if (known.color != key) known = {key, packed_tint(color)};
        return known.packed;
    }
    static std::int64_t packed_tint(Color color);
    void gather_row(const LightAround& light, int y, int z, bool past_ends);

    const Neighbourhood* voxels_ = nullptr;
    std::vector<std::uint32_t> cells_ = std::vector<std::uint32_t>(std::size_t{side} * side * side);
    std::array<std::uint64_t, std::size_t{bit_side} * bit_side>
        opaque_{};                           ///< A word for each row.
    mutable std::array<Tint, 256> tints_{};  ///< Those of the latest colours, by hash.
};

}  // namespace karst
