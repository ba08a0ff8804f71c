#pragma once
#include "voxel/density.hpp"

namespace karst {

/// The layout of the densities of a chunk's voxels and of the next ones up each axis, with a margin
/// all round.
struct PaddedDensities {
    static constexpr int margin = 2, side = chunk_edge + 1 + 2 * margin;
    static constexpr std::array<int, 3> steps = {1, side* side, side};

    /// Voxels count from the chunk's lowest.
    static constexpr int index_of(VoxelPos p) {
        return p.x + margin + (p.y + margin) * steps[1] + (p.z + margin) * steps[2];
    }
    static constexpr VoxelPos voxel_of(int index) {
        return {index % side - margin, index / steps[1] - margin, index / side % side - margin};
    }
};

}  // namespace karst
