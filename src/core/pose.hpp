#pragma once
#include <glm/gtc/quaternion.hpp>

#include "core/space.hpp"

namespace karst {

/// A place and a turn. Unturned, it looks along -Z with +Y up.
struct Pose {
    Vec3 place{};
    glm::dquat turn{1, 0, 0, 0};

    static Pose looking(Vec3 from, Look look) {
        return {from, glm::angleAxis(glm::radians(-look.yaw), Vec3(0, 1, 0)) *
                          glm::angleAxis(glm::radians(look.pitch), Vec3(1, 0, 0))};
    }

    [[nodiscard]] Vec3 forward() const { return turn * Vec3(0, 0, -1); }
    /// A point of its own space, in the space that it lies in.
    [[nodiscard]] Vec3 at(Vec3 local) const { return place + turn * local; }
    [[nodiscard]] Look look() const {
        // Its top leads the way when it looks straight down, and trails when it looks straight up.
        const Vec3 ahead = forward(),
                   level = ahead - turn * Vec3(0, 1, 0) * (ahead.y * std::abs(ahead.y));
        return {Look::along(level).yaw, glm::degrees(std::asin(std::clamp(ahead.y, -1.0, 1.0)))};
    }
};

}  // namespace karst
