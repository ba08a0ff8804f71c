#pragma once
#include <span>

#include "voxel/space.hpp"

namespace karst {

struct Viewpoint {
    Vec3 eye{};
    YawPitch look;
};

/// On a Catmull-Rom spline through the stops, with an equal time between each two. `part` runs from
/// 0 at the first to 1 at the last. The yaw takes the shorter way round.
[[nodiscard]] Viewpoint along_path(std::span<const Viewpoint> stops, double part);

}  // namespace karst
