// Mending a heightmap. Terrain depends on each result to the bit.
#pragma once
#include "formats/heightmap.hpp"

namespace karst {

/// Stretches a smooth skin over the samples that have no data. One at least must have some.
void fill_voids(Heightmap& map);

/// Evens out the steps that rounding to whole numbers left. No sample moves by more than a half.
void remove_terraces(Heightmap& map);

}  // namespace karst
