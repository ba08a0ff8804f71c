#pragma once
#include "core/density.hpp"
#include "terrain/recipe.hpp"

namespace karst {

/// Raises the densities of the chunk at `pos` where the scatter's shapes reach into it. Each shape
/// is a pure function of the seed and the ground in its own column, so it is whole across chunks.
void grow_scatter(const Recipe& recipe, const Scatter& scatter, ChunkPos pos,
                  ChunkDensities& densities);

/// The same for a scatter of prefabs, which replace nothing solid.
void place_scatter(const Recipe& recipe, const Scatter& scatter, Canvas& canvas);

}  // namespace karst
