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

void add_outline(Frame& frame, const Bounds& bounds, glm::vec3 color) {
    const Vec3 eye = frame.cameras[0].eye;
    for (int edge = 0; edge < 12; ++edge) {
        const int axis = edge / 4, first = (axis + 1) % 3, second = (axis + 2) % 3;
        Vec3 from = bounds.low;
        from[first] = edge % 2 == 0 ? bounds.low[first] : bounds.high[first];
        from[second] = edge % 4 < 2 ? bounds.low[second] : bounds.high[second];
        Vec3 to = from;
        to[axis] = bounds.high[axis];
        const double width = std::max(glm::distance(eye, glm::clamp(eye, from, to)) * 0.004, 0.008);
        frame.box_instances.push_back(box_at({(from + to) / 2.0}, {}, to - from + width,
                                             color / static_cast<float>(frame.eye.exposure)));
    }
}

void add_letters(std::vector<BoxInstance>& boxes, const TextMesher::Line& line, const Pose& board,
                 Vec3 top, double height, glm::vec3 color) {
    for (const glm::vec4& r : line.rectangles)
        boxes.push_back(
            box_at(board, (top + Vec3((r.x + r.z - line.width) / 2, -(r.y + r.w) / 2, 0)) * height,
                   Vec3(r.z - r.x, r.w - r.y, 0.002) * height, color));
}

BoxInstance tumbled(Vec3 centre, double size, double rotation, glm::vec3 color) {
    return box_at({centre, glm::dquat(Vec3(rotation, rotation, 0))}, {}, Vec3(size), color);
}

}  // namespace karst
