#pragma once
#include <optional>

#include "voxel/pose.hpp"
#include "xr/runtime.hpp"

namespace karst {

inline constexpr XrPosef identity_pose{{0, 0, 0, 1}, {}};

inline Pose pose_of(const XrPosef& pose) {
    const auto& [q, p] = pose;
    return {{p.x, p.y, p.z}, glm::normalize(glm::dquat(q.w, q.x, q.y, q.z))};
}

/// Unset unless both its place and its turn are known.
inline std::optional<Pose> locate(XrSpace space, XrSpace base, XrTime time) {
    constexpr XrSpaceLocationFlags valid =
        XR_SPACE_LOCATION_POSITION_VALID_BIT | XR_SPACE_LOCATION_ORIENTATION_VALID_BIT;
    XrSpaceLocation location{XR_TYPE_SPACE_LOCATION};
    check(xrLocateSpace(space, base, time, &location), "xrLocateSpace");
    return (location.locationFlags & valid) == valid ? std::optional(pose_of(location.pose))
                                                     : std::nullopt;
}

}  // namespace karst
