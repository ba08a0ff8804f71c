// The parts of a recipe that shape the ground.
#pragma once
#include "recipe/recipe.hpp"
#include "recipe/recipe_files.hpp"

namespace karst {

/// `recipe` has its seed and its materials already.
void read_terrain(const TomlValue& root, RecipeFiles& files, Recipe& recipe);

}  // namespace karst
