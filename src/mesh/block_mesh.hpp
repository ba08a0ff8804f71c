#pragma once
#include <array>
#include <cstdint>
#include <vector>

#include "mesh/greedy.hpp"
#include "mesh/neighbourhood.hpp"

namespace karst {

/// A quad as the vertex shader reads it.
struct PackedQuad {
    std::uint32_t shape;  ///< From bit 0: x, y, z, width - 1 and height - 1 in 5 bits each; face.
    std::uint32_t look;   ///< The material in 13 bits, then the index of its first shade.
};

struct BlockMesh {
    std::vector<PackedQuad> quads;
    std::array<std::uint32_t, face_count + 1> face_starts{};  ///< Where each Face's quads begin.
    /// For each voxel corner on each quad, row by row: how open it is, 0 to 3. Keeping this apart
    /// from the quads lets faces merge whatever their shading.
    std::vector<std::uint8_t> shades;

    [[nodiscard]] std::size_t bytes() const {
        return quads.size() * sizeof(PackedQuad) + shades.size();
    }
};

/// Meshes chunks of the world. Owns working memory, so each thread needs its own.
class BlockMesher {
public:
    /// Of cubes, the faces that no other cube hides; of liquid, those that meet air.
    [[nodiscard]] BlockMesh mesh(const Neighbourhood& around, Shape shape);

private:
    void fill_border(const Neighbourhood& around, Shape shape);
    void fill_middle(const Neighbourhood& around, Shape shape, std::size_t first_entry);
    void add(BlockMesh& mesh, const Quad& quad, Material material) const;

    GreedyMesher greedy_;
    std::vector<std::uint8_t> padded_ = std::vector<std::uint8_t>(PaddedVoxels::size(chunk_edge));
};

}  // namespace karst
