// What a [[scatter]] of a recipe scatters.
#pragma once
#include "recipe/recipe_structures.hpp"

namespace karst {

/// Reads its prefabs, or its material and sizes. `scatter` has its shape and `has_voxels` already.
void read_scattered(const TomlValue& table, const StructureReader& structures,
                    const MaterialTable& materials, Scatter& scatter);

}  // namespace karst
