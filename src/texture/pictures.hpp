#pragma once
#include "voxel/material.hpp"

namespace karst {

/// Metres that the picture of smooth rock covers. That of a block covers 1.
inline constexpr float rock_picture_metres = 4;

/// One side of a material as a picture that tiles, in its own colours. `facing` is as for
/// MaterialInfo::surface.
[[nodiscard]] Image picture_of(const MaterialInfo& material, int facing);

/// Averages in linear light when it shrinks, and repeats texels when it grows.
[[nodiscard]] Image resized(const Image& from, int side);

}  // namespace karst
