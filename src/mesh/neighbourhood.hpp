#pragma once
#include <array>

#include "voxel/chunk.hpp"

namespace karst {

/// A chunk and the 26 round it, in the order of `index_around`. None is null.
struct Neighbourhood {
    std::array<ChunkRef, 27> chunks;
    const MaterialTable& materials;

    /// Each coordinate is -1, 0 or 1.
    [[nodiscard]] const Chunk& at(ChunkPos offset) const { return *chunks[index_around(offset)]; }
    /// `p` is from the middle chunk's lowest voxel.
    [[nodiscard]] Material material(VoxelPos p) const {
        return at(chunk_of(p)).at(index_in_chunk(p));
    }
    [[nodiscard]] Stain stain(VoxelPos p) const { return attribute(p).stain(); }
    [[nodiscard]] VoxelAttribute attribute(VoxelPos p) const {
        return at(chunk_of(p)).attributes().at(index_in_chunk(p));
    }
};

}  // namespace karst
