#include "app/effects/boxes.hpp"

namespace karst {

BoxInstance box_at(const Pose& pose, Vec3 centre, Vec3 size, glm::vec3 color) {
    glm::mat3 half_sides = glm::mat3_cast(pose.rotation);
    for (int axis = 0; axis < 3; ++axis) half_sides[axis] *= static_cast<float>(size[axis] / 2);
    return {pose.at(centre), half_sides, color};
}

BoxInstance rod_between(Vec3 from, Vec3 to, double width, glm::vec3 color) {
    const double length = glm::distance(from, to);
    const Vec3 direction = length > 1e-4 ? (to - from) / length : Vec3(0, 0, -1);
    return box_at({from, glm::quatLookAt(direction, std::abs(direction.y) < 0.9 ? Vec3(0, 1, 0)
                                                                                : Vec3(1, 0, 0))},
                  {0, 0, -length / 2}, {width, width, length}, color);
}

BoxInstance tumbled(Vec3 centre, double size, double rotation, glm::vec3 color) {
    return box_at({centre, glm::dquat(Vec3(rotation, rotation, 0))}, {}, Vec3(size), color);
}

}  // namespace karst
