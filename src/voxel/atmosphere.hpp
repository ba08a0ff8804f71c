#pragma once
#include "core/image.hpp"

namespace karst {

/// At which a world starts.
inline constexpr double default_hour = 9.5;

/// The light and air of a world.
struct Atmosphere {
    bool sky = true;            ///< Without it there is no sun, and the next three apply.
    Color ambient{40, 44, 52};  ///< Light that comes from everywhere.
    Color fog{0, 0, 0};
    double fog_distance = 80;  ///< Metres over which fog hides about two thirds.
    bool lamp = false;         ///< Whether the head lamp starts lit.
    double day = 1800;         ///< Seconds for a day and a night; with 0 the sun stands still.
    double clouds = 0.4;       ///< Roughly the part of the sky that they cover.
};

}  // namespace karst
