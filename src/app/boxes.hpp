// For what is built of small boxes.
#pragma once
#include "core/pose.hpp"
#include "render/frame.hpp"

namespace karst {

/// `centre` and `size` are in the pose's own space.
[[nodiscard]] Chip box_at(const Pose& pose, Vec3 centre, Vec3 size, glm::vec3 color);
[[nodiscard]] Chip rod_between(Vec3 from, Vec3 to, double width, glm::vec3 color);
/// A cube that has rolled through `turn` radians.
[[nodiscard]] Chip tumbled(Vec3 centre, double size, double turn, glm::vec3 color);

/// Something that would light what is round it.
struct Glow {
    Vec3 place;
    glm::vec3 color;
};

/// Gives the frame as many of the nearest as it can afford. The last of them fade as the first that
/// is left out comes near, so none is seen to switch on.
void light_with(std::vector<Glow> glows, const World& world, Frame& frame);

}  // namespace karst
