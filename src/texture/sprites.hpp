// Textures with see-through parts, made by code.
#pragma once
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "voxel/material.hpp"

namespace karst {

/// A texel of `leaves`, `pane` or one of the plants' patterns: linear colour, then cover.
[[nodiscard]] glm::vec4 sprite_texel(Pattern pattern, int x, int y, glm::vec3 color,
                                     glm::vec3 accent);

}  // namespace karst
