#pragma once
#include <array>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>

#include "voxel/space.hpp"

namespace karst {

/// One eye. The field of view may be lopsided, as a headset's is.
struct Camera {
    static constexpr double near_plane = 0.05;  ///< Metres. There is no far one.

    Vec3 eye{};
    glm::dmat3 axes{1};                                 ///< Columns: right, up and backwards.
    double left = -1, right = 1, bottom = -1, top = 1;  ///< Tangents of the angles to the edges.

    /// `fov` is vertical, in degrees; `aspect` is width over height.
    static Camera looking(Vec3 eye, YawPitch look, double fov, double aspect);

    /// From offsets to the eye, in the world's axes, to Vulkan's clip space with reversed depth.
    [[nodiscard]] glm::dmat4 projection() const;
};

class Frustum {
public:
    explicit Frustum(const Camera& camera);

    /// False only if the camera sees nothing of the box.
    [[nodiscard]] bool may_see(Vec3 low, Vec3 high) const;

private:
    Vec3 eye_;
    std::array<Vec3, 4> inwards_;
};

}  // namespace karst
