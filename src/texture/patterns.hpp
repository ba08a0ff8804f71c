// Textures made by code.
#pragma once
#include "core/color.hpp"
#include "voxel/material.hpp"

namespace karst {

inline constexpr int pattern_side = 16;

/// Whether the pattern has parts in the surface's accent colour.
[[nodiscard]] bool uses_accent(Pattern pattern);

/// A texture that tiles: the surface's pattern in its colours.
[[nodiscard]] Image draw_pattern(const Surface& surface);

}  // namespace karst
