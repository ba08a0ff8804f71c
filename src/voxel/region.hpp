#pragma once
#include <glm/common.hpp>
#include <variant>

#include "voxel/space.hpp"

namespace karst {

/// The voxels whose centres are within `radius` of `centre`.
struct Sphere {
    Vec3 centre;
    double radius;
};

using Region = std::variant<VoxelBox, Sphere>;

/// Holds every voxel of the region that is within the world.
[[nodiscard]] inline VoxelBox bounds_of(const Region& region) {
    if (const auto* box = std::get_if<VoxelBox>(&region)) return box->clipped(world_box);
    const auto& sphere = std::get<Sphere>(region);
    const auto corner = [&](double reach) {
        return voxel_at(glm::clamp(sphere.centre + reach, -1.0 * world_limit, 1.0 * world_limit));
    };
    return {corner(-sphere.radius), corner(sphere.radius)};
}

}  // namespace karst
