#pragma once
#include <array>

#include "core/image.hpp"

namespace karst {

/// At which a world starts.
inline constexpr double default_hour = 9.5;

/// How common each kind of creature is where it can live, from 0 to 1.
struct Fauna {
    double birds = 0, fireflies = 0, fish = 0, bats = 0;
};

/// The light and air of a world.
struct Atmosphere {
    bool sky = true;            ///< Without it there is no sun, and the next three apply.
    Color ambient{40, 44, 52};  ///< Light that comes from everywhere.
    Color fog{0, 0, 0};
    double fog_distance = 80;      ///< Metres over which fog hides about two thirds.
    bool lamp = false;             ///< Whether the head lamp starts lit.
    double day = 1800;             ///< Seconds for a day and a night; with 0 the sun stands still.
    double clouds = 0.4;           ///< Roughly the part of the sky that they cover.
    double mist = 0.3;             ///< 0 to 1: how thickly it lies in the valleys at dawn.
    double wind = 0.4;             ///< 0 to 1: how far plants and leaves sway.
    std::array<double, 2> rain{};  ///< The hours from and until which it falls each day.
    double snow_line = 1e10;       ///< The height above which it falls as snow.
    Fauna life;
};

}  // namespace karst
