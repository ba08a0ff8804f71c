#pragma once

#include "voxel/space.hpp"

namespace karst {

/// One shape of a scatter, for a game that draws its own. The names are the recipe's.
struct ScatterInstance {
    Vec3 position;                 ///< Where its axis meets the ground.
    const char *scatter, *prefab;  ///< Each may be empty.
    float yaw;                     ///< Degrees, clockwise from above.
    float length, radius;          ///< Metres.
    std::uint32_t random;
    bool hangs, has_voxels;

    friend bool operator==(const ScatterInstance&, const ScatterInstance&) = default;
};

}  // namespace karst
