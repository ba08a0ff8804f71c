#pragma once
#include <array>
#include <cstdint>
#include <vector>

#include "core/chunk.hpp"
#include "mesh/greedy.hpp"

namespace karst {

/// A chunk and the 26 round it, x fastest, then z, then y. None is null.
struct Neighbourhood {
    std::array<ChunkRef, 27> chunks;

    /// Each offset is -1, 0 or 1.
    [[nodiscard]] const Chunk& at(int dx, int dy, int dz) const {
        return *chunks[(dy + 1) * 9 + (dz + 1) * 3 + dx + 1];
    }
};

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
    [[nodiscard]] BlockMesh mesh(const Neighbourhood& around);

private:
    void fill_border(const Neighbourhood& around);
    void fill_middle(const Chunk& chunk, std::size_t first_entry);
    void add(BlockMesh& mesh, const Quad& quad, Material material) const;

    GreedyMesher greedy_;
    std::vector<std::uint8_t> padded_ = std::vector<std::uint8_t>(PaddedVoxels::size(chunk_edge));
};

}  // namespace karst
