#pragma once
#include <array>
#include <cstdint>
#include <vector>

#include "mesh/greedy.hpp"
#include "mesh/hidden_voxels.hpp"
#include "mesh/neighbourhood.hpp"

namespace karst {

/// A quad as the vertex shader reads it. It has a vertex light for each voxel corner on it, row by
/// row, which lies apart from the mesh: so faces merge whatever their light.
///
/// A plant is two crossed quads with one vertex light. Its face says which of the two this is, and
/// its width less 1 is the Face of its voxel that it grows from.
struct PackedQuad {
    std::uint32_t shape;  ///< From bit 0: x, y, z, width - 1 and height - 1 in 5 bits each; face in
                          ///< 3; `is_lit_within`.
    std::uint32_t
        look;  ///< The material in 13 bits, then half the index of its first vertex light.

    /// `first_light` is even.
    static PackedQuad of(const Quad& quad, Material material, std::uint32_t first_light,
                         bool is_lit_within = false) {
        return {quad.voxel[0] | quad.voxel[1] << 5U | quad.voxel[2] << 10U |
                    (quad.width - 1U) << 15U | (quad.height - 1U) << 20U |
                    static_cast<std::uint32_t>(quad.face) << 25U | unsigned{is_lit_within} << 28U,
                static_cast<std::uint32_t>(material) | first_light / 2 << 13U};
    }
    /// Rounded up to an even number.
    [[nodiscard]] std::uint32_t vertex_lights() const {
        return ((width() + 1U) * (height() + 1U) + 1) & ~1U;
    }

    [[nodiscard]] VoxelPos voxel() const { return {field(0), field(5), field(10)}; }
    [[nodiscard]] int width() const { return field(15) + 1; }
    [[nodiscard]] int height() const { return field(20) + 1; }
    [[nodiscard]] Face face() const { return static_cast<Face>(shape >> 25 & 7); }
    /// It takes the light of its own voxels, as a fence does, and not of those in front.
    [[nodiscard]] bool is_lit_within() const { return (shape >> 28 & 1) != 0; }
    [[nodiscard]] Material material() const { return static_cast<Material>(look & 8191); }
    [[nodiscard]] std::uint32_t first_light() const { return look >> 13U << 1U; }
    [[nodiscard]] int field(unsigned bit) const { return static_cast<int>(shape >> bit & 31); }
    friend bool operator==(PackedQuad, PackedQuad) = default;
};

struct BlockMesh {
    std::vector<PackedQuad> quads;
    std::vector<QuadTrim> trims;  ///< One for each quad, or none if there is no shaped block.
    std::array<std::uint32_t, face_count + 1> face_starts{};  ///< Where each Face's quads begin.
    std::uint32_t vertex_lights = 0;

    [[nodiscard]] QuadTrim trim(std::size_t quad) const {
        return trims.empty() ? QuadTrim{} : trims[quad];
    }
    friend bool operator==(const BlockMesh&, const BlockMesh&) = default;
};

/// The middle chunk's plants, in no order of faces.
[[nodiscard]] BlockMesh mesh_plants(const Neighbourhood& around);

/// Meshes chunks of the world. Owns working memory, so each thread needs its own.
class BlockMesher {
public:
    /// The faces of the materials with this render bucket that can be seen. A solid cube hides any
    /// face; cut-outs hide each other's, glass those of the same glass, and liquid and rock a
    /// liquid's. So does buried rock. Liquid that flows is not merged, as its corners differ in
    /// height.
    [[nodiscard]] BlockMesh mesh(const Neighbourhood& around, RenderBucket bucket,
                                 const HiddenVoxels* hidden = nullptr);

private:
    /// Meshes these entries of the chunk's palette, 254 at most, which all hide the same materials.
    void mesh_entries(const Neighbourhood& around, std::span<const std::uint16_t> entries,
                      const HiddenVoxels* hidden, BlockMesh& mesh);
    void bury(const HiddenVoxels& hidden);
    void fill_border(const Neighbourhood& around, Material seen);

    GreedyMesher greedy_;
    std::vector<std::uint8_t> padded_ = std::vector<std::uint8_t>(PaddedVoxels::size(chunk_edge));
    std::vector<std::uint8_t> values_;  ///< For each entry of some palette.
};

}  // namespace karst
