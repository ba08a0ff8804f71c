#pragma once
#include <glm/gtc/quaternion.hpp>

#include "voxel/space.hpp"

namespace karst {

/// A position and a rotation. Unrotated, it looks along -Z with +Y up.
struct Pose {
    Vec3 position{};
    glm::dquat rotation{1, 0, 0, 0};

    static Pose looking(Vec3 from, YawPitch look) {
        return {from, glm::angleAxis(glm::radians(-look.yaw), Vec3(0, 1, 0)) *
                          glm::angleAxis(glm::radians(look.pitch), Vec3(1, 0, 0))};
    }

    [[nodiscard]] Vec3 forward() const { return rotation * Vec3(0, 0, -1); }
    /// A point of its own space, in the space that it lies in.
    [[nodiscard]] Vec3 at(Vec3 local) const { return position + rotation * local; }
    [[nodiscard]] YawPitch look() const {
        // Its top leads the way when it looks straight down, and trails when it looks straight up.
        const Vec3 ahead = forward(),
                   level = ahead - rotation * Vec3(0, 1, 0) * (ahead.y * std::abs(ahead.y));
        return {YawPitch::along(level).yaw,
                glm::degrees(std::asin(std::clamp(ahead.y, -1.0, 1.0)))};
    }
};

}  // namespace karst
