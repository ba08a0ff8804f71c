#pragma once

#include "voxel/chunk_source.hpp"
#include "voxel/space.hpp"

namespace karst {

/// A light that is carried or thrown. It is no part of the voxels' light: the shaders trace its
/// shadows through the voxels round it, so it moves smoothly.
struct MovingLight {
    static constexpr std::size_t limit = 8;  ///< In a frame.

    MovingLight(const ChunkSource& world, Vec3 at, glm::vec3 linear_color);

    Vec3 position;
    glm::vec3 color;
    VoxelPos corner;  ///< The lowest of the 32³ voxels round it.
    RowMask opaque;   ///< Of those.
};

}  // namespace karst
