// Textures made by code.
#pragma once
#include <glm/vec3.hpp>

#include "core/material.hpp"

namespace karst {

inline constexpr int pattern_side = 16;

[[nodiscard]] glm::vec3 to_linear(Color color);
[[nodiscard]] Color to_color(glm::vec3 linear);

/// Averages in linear light when it shrinks, and repeats texels when it grows.
[[nodiscard]] Image resized(const Image& from, int side);

/// Whether the pattern has parts in the surface's accent colour.
[[nodiscard]] bool uses_accent(Pattern pattern);

/// A texture that tiles: the surface's pattern in its colours.
[[nodiscard]] Image draw_pattern(const Surface& surface);

}  // namespace karst
