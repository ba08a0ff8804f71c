// The [heightmaps] and [surveys] parts of a recipe.
#pragma once
#include "field/compiler.hpp"
#include "recipe/recipe_files.hpp"

namespace karst {

inline constexpr double default_white_metres = 255, max_height_metres = 1e6;
inline constexpr double min_spacing_metres = 0.001, max_spacing_metres = 1e6,
                        max_exaggeration = 1000;

/// Makes each a function of the formulas.
void read_tables(const TomlValue& root, RecipeFiles& files, Compiler& compiler);

}  // namespace karst
