// For what is built of small boxes.
#pragma once
#include "core/pose.hpp"
#include "render/world_frame.hpp"

namespace karst {

/// `centre` and `size` are in the pose's own space.
[[nodiscard]] Chip box_at(const Pose& pose, Vec3 centre, Vec3 size, glm::vec3 color);
[[nodiscard]] Chip rod_between(Vec3 from, Vec3 to, double width, glm::vec3 color);
/// A cube that has rolled through `turn` radians.
[[nodiscard]] Chip tumbled(Vec3 centre, double size, double turn, glm::vec3 color);

}  // namespace karst
