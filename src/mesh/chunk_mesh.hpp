#pragma once
#include "mesh/block_mesh.hpp"
#include "mesh/shape_mesh.hpp"
#include "mesh/smooth_mesh.hpp"

namespace karst {

/// The render buckets that are made of quads come first, and then smooth rock.
inline constexpr auto quad_parts = static_cast<std::size_t>(RenderBucket::smooth);

/// A chunk's geometry. Blocks and smooth rock are two surfaces that may overlap, and are closed
/// but for what each buries of the other.
struct ChunkMesh {
    std::array<BlockMesh, quad_parts> blocks;  ///< By RenderBucket.
    SmoothMesh smooth;

    /// Where a part's vertex lights begin among the chunk's. Smooth rock has one for each vertex.
    [[nodiscard]] std::uint32_t first_light(std::size_t part) const {
        std::uint32_t first = 0;
        for (const BlockMesh& before : std::span(blocks).first(part)) first += before.vertex_lights;
        return first;
    }
    [[nodiscard]] std::size_t vertex_lights() const {
        return first_light(quad_parts) + smooth.vertices.size();
    }
    [[nodiscard]] std::size_t quads() const {
        std::size_t count = 0;
        for (const BlockMesh& part : blocks) count += part.quads.size();
        return count;
    }
    [[nodiscard]] std::size_t bytes() const {
        std::size_t total = quads() * sizeof(PackedQuad) + smooth.bytes();
        for (const BlockMesh& part : blocks) total += std::span(part.trims).size_bytes();
        return total;
    }
    [[nodiscard]] std::size_t triangles() const { return 2 * quads() + smooth.indices.size() / 3; }
    friend bool operator==(const ChunkMesh&, const ChunkMesh&) = default;
};

/// Owns working memory, so each thread needs its own.
class ChunkMesher {
public:
    explicit ChunkMesher(bool spindles = false) : smooth_(spindles) {}

    /// `same_rock`, if given, is the smooth part, which is known not to have changed.
    [[nodiscard]] ChunkMesh mesh(const Neighbourhood& around,
                                 const SmoothMesh* same_rock = nullptr) {
        const HiddenVoxels* hidden = hidden_.find(around) ? &hidden_ : nullptr;
        ChunkMesh mesh{.smooth = same_rock != nullptr ? *same_rock : smooth_.mesh(around, hidden)};
        for (std::size_t part = 0; part < quad_parts; ++part)
            mesh.blocks[part] = blocks_.mesh(around, static_cast<RenderBucket>(part), hidden);
        if (around.materials.has_shapes()) shapes_.add(around, mesh.blocks);
        return mesh;
    }

private:
    HiddenVoxels hidden_;
    BlockMesher blocks_;
    ShapeMesher shapes_;
    SmoothMesher smooth_;
};

}  // namespace karst
