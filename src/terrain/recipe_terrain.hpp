// The parts of a recipe that shape the ground.
#pragma once
#include "formats/toml_reader.hpp"
#include "terrain/recipe.hpp"

namespace karst {

/// `recipe` has its seed and its materials already.
void read_terrain(const TomlValue& root, Recipe& recipe);

}  // namespace karst
