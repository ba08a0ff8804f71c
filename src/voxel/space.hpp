// Continuous space: metres, right-handed, +Y up.
#pragma once
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vec3.hpp>

#include "voxel/block_shape.hpp"
#include "voxel/coords.hpp"

namespace karst {

/// Doubles resolve a quarter of a micrometre at the edge of the world.
using Vec3 = glm::dvec3;

/// Degrees. Yaw 0 looks along -Z and 90 along +X; positive pitch looks up.
struct YawPitch {
    double yaw = 0;
    double pitch = 0;

    [[nodiscard]] static YawPitch along(Vec3 direction) {
        return {glm::degrees(std::atan2(direction.x, -direction.z)),
                glm::degrees(std::atan2(direction.y, std::hypot(direction.x, direction.z)))};
    }
    [[nodiscard]] Vec3 forward() const {
        const double y = glm::radians(yaw), p = glm::radians(pitch);
        return {std::sin(y) * std::cos(p), std::sin(p), -std::cos(y) * std::cos(p)};
    }
    [[nodiscard]] Vec3 right() const {
        return {std::cos(glm::radians(yaw)), 0, std::sin(glm::radians(yaw))};
    }
};

/// The voxel that holds `point`, which lies within or close to the world.
inline VoxelPos voxel_at(Vec3 point) {
    const auto cell = [](double v) { return static_cast<std::int32_t>(std::floor(v)); };
    return {cell(point.x), cell(point.y), cell(point.z)};
}

/// The lowest corner of a voxel.
inline Vec3 corner_of(VoxelPos p) { return {p.x, p.y, p.z}; }

/// An axis-aligned box.
struct Bounds {
    Vec3 low, high;

    static Bounds of(const VoxelBox& box) { return {corner_of(box.min), corner_of(box.max) + 1.0}; }
    static Bounds of(const ShapeBox& box, VoxelPos voxel) {
        return {corner_of(voxel) + Vec3(box.low) / (1.0 * shape_steps),
                corner_of(voxel) + Vec3(box.high) / (1.0 * shape_steps)};
    }
};

}  // namespace karst
