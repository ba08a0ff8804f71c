#pragma once
#include "field/columns.hpp"
#include "recipe/recipe.hpp"
#include "scene/chunk_view.hpp"

namespace karst {

/// Gives each corner of a chunk's liquid the current that the recipe has there. `columns` is on the
/// recipe's tape.
void add_currents(const Waters& waters, ChunkPos pos, const ChunkMesh& mesh, Columns& columns,
                  std::span<LiquidCorner> corners);

}  // namespace karst
