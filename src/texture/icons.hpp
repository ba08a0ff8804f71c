#pragma once
#include "voxel/material.hpp"

namespace karst {

inline constexpr int icon_side = 64;

/// A material as a palette shows it: its block from above one corner, or a plant's picture.
[[nodiscard]] Image draw_icon(const MaterialInfo& material);

}  // namespace karst
