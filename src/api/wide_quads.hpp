#pragma once
#include <karst/karst.h>

#include <glm/vec3.hpp>

#include "mesh/greedy.hpp"

namespace karst {

/// Writes a karst_quad for each, moved by `offset`. They are sorted by face.
void widen_quads(std::span<const Quad> quads, glm::ivec3 offset, karst_quad* out);

}  // namespace karst
