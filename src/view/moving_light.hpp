#pragma once

#include "voxel/chunk_source.hpp"
#include "voxel/space.hpp"

namespace karst {

/// The lowest of the 32³ voxels round a point.
[[nodiscard]] inline VoxelPos corner_round(Vec3 at) {
    return voxel_at(at - chunk_edge / 2.0 + 0.5);
}
/// Of the 32³ voxels from there, those whose material passes the test.
[[nodiscard]] RowMask mark_from(const ChunkSource& world, VoxelPos corner,
                                const std::function<bool(Material)>& test);
/// The same for those that are whole and stop light.
[[nodiscard]] RowMask mark_opaque_from(const ChunkSource& world, VoxelPos corner);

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
