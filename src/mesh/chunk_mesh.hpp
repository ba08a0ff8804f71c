#pragma once
#include "mesh/block_mesh.hpp"
#include "mesh/smooth_mesh.hpp"

namespace karst {

/// All that is drawn of a chunk. Blocks and smooth rock are two closed surfaces that may overlap.
struct ChunkMesh {
    BlockMesh blocks;
    BlockMesh liquid;  ///< Where it meets air.
    SmoothMesh smooth;

    [[nodiscard]] std::size_t bytes() const {
        return blocks.bytes() + liquid.bytes() + smooth.bytes();
    }
    [[nodiscard]] std::size_t triangles() const {
        return 2 * (blocks.quads.size() + liquid.quads.size()) + smooth.indices.size() / 3;
    }
};

/// Owns working memory, so each thread needs its own.
class ChunkMesher {
public:
    [[nodiscard]] ChunkMesh mesh(const Neighbourhood& around) {
        return {blocks_.mesh(around, Shape::cube), blocks_.mesh(around, Shape::liquid),
                smooth_.mesh(around)};
    }

private:
    BlockMesher blocks_;
    SmoothMesher smooth_;
};

}  // namespace karst
