#include "terrain/material_masks.hpp"

namespace karst {
namespace {

/// Joins each layer's densities with that of a level surface, `depth` samples over the first layer.
template <class Join>
void join_level(ChunkDensities& densities, double depth, Join join) {
    for (int layer = 0; layer < chunk_edge; ++layer) {
        const Density level = density_at_depth(depth - layer);
        for (Density& density : std::span(densities).subspan(layer * chunk_area, chunk_area))
            density = join(density, level);
    }
}

}  // namespace

void cut_at_top(const Recipe& recipe, ChunkDensities& densities, double first, double step) {
    if (recipe.top)
        join_level(densities, (*recipe.top + 1.0) / step - first,
                   [](Density a, Density b) { return std::min(a, b); });
}

void fill_to_floor(const Recipe& recipe, ChunkDensities& densities, double first, double step) {
    if (recipe.floor)
        join_level(densities, (recipe.floor->y + 1.0) / step - first,
                   [](Density a, Density b) { return std::max(a, b); });
}

}  // namespace karst
