#include "view/camera.hpp"

#include <glm/common.hpp>
#include <glm/matrix.hpp>

namespace karst {

Camera Camera::looking(Vec3 eye, YawPitch look, double fov, double aspect) {
    const double tangent = std::tan(glm::radians(fov) / 2);
    const glm::dmat3 axes(look.right(), glm::cross(look.right(), look.forward()), -look.forward());
    return {eye, axes, -tangent * aspect, tangent * aspect, -tangent, tangent};
}

glm::dmat4 Camera::projection() const {
    glm::dmat4 lens(0);
    lens[0][0] = 2 / (right - left);
    lens[2][0] = (right + left) / (right - left);
    lens[1][1] = 2 / (bottom - top);
    lens[2][1] = (bottom + top) / (bottom - top);
    lens[3][2] = near_plane;
    lens[2][3] = -1;
    return lens * glm::dmat4(glm::transpose(axes));
}

Frustum::Frustum(const Camera& camera)
    : eye_(camera.eye),
      inwards_{camera.axes * Vec3(1, 0, camera.left), camera.axes * Vec3(-1, 0, -camera.right),
               camera.axes * Vec3(0, 1, camera.bottom), camera.axes * Vec3(0, -1, -camera.top)} {}

bool Frustum::may_see(Vec3 low, Vec3 high) const {
    const Vec3 middle = (low + high) / 2.0 - eye_, half = (high - low) / 2.0;
    return std::ranges::all_of(
        inwards_, [&](Vec3 n) { return glm::dot(middle, n) + glm::dot(half, glm::abs(n)) >= 0; });
}

}  // namespace karst
