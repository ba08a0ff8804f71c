#pragma once
#include <optional>

#include "world/world.hpp"

namespace karst {

struct RayHit {
    VoxelPos voxel;
    glm::ivec3 normal;  ///< Of the face entered; zero if the ray began inside the voxel.
    double distance;    ///< Metres.
};

inline constexpr double max_ray_reach = 100000;

/// The first solid voxel within `reach` metres. `direction` is of any length but 0.
[[nodiscard]] std::optional<RayHit> cast_ray(const World& world, Vec3 origin, Vec3 direction,
                                             double reach);

}  // namespace karst
