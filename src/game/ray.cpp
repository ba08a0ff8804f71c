#include "game/ray.hpp"

#include <glm/common.hpp>
#include <limits>

namespace karst {

std::optional<RayHit> cast_ray(const World& world, Vec3 origin, Vec3 direction, double reach) {
    // Scaled first, so that no square overflows or vanishes.
    const Vec3 size = glm::abs(direction);
    direction = glm::normalize(direction / std::max({size.x, size.y, size.z}));

    VoxelReader reader(world);
    RayHit hit{voxel_at(origin), {}, 0};
    while (world_box.contains(hit.voxel) && hit.distance <= reach) {
        if (reader.is_solid(hit.voxel)) return hit;
        // Each crossing is measured from the origin, so that no error builds up along the ray.
        int nearest = 0;
        hit.distance = std::numeric_limits<double>::infinity();
        for (int axis = 0; axis < 3; ++axis) {
            if (direction[axis] == 0) continue;
            const double plane = hit.voxel[axis] + (direction[axis] > 0 ? 1 : 0);
            const double distance = std::abs((plane - origin[axis]) / direction[axis]);
            if (distance < hit.distance) {
                hit.distance = distance;
                nearest = axis;
            }
        }
        hit.normal = {};
        hit.normal[nearest] = direction[nearest] > 0 ? -1 : 1;
        hit.voxel[nearest] -= hit.normal[nearest];
    }
    return std::nullopt;
}

}  // namespace karst
