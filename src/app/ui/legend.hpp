#pragma once
#include <span>

#include "recipe/recipe.hpp"

namespace karst {

/// Names each biome beside its colour, in a corner of the map. One too small to spare the room is
/// left alone.
void draw_legend(Image& map, std::span<const Biome> biomes);

}  // namespace karst
