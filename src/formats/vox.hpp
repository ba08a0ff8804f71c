// What the reading and the writing of MagicaVoxel's files share.
#pragma once
#include "voxel/material.hpp"

namespace karst {

inline constexpr int vox_max_side = 256;

/// An entry of the palette, with as much of its material as Karst shows.
struct VoxColor {
    Color color;
    double emission = 0;  ///< Its strength, doubled for each step of its power.
    bool is_glass = false;

    /// The levels at the brightest that a strength of 1 stands for, and those that it gains by
    /// doubling.
    static constexpr int unit_level = 22, levels_a_doubling = 3;
};

}  // namespace karst
