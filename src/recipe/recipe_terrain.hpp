// The parts of a recipe that shape the ground.
#pragma once
#include "field/compiler.hpp"
#include "recipe/recipe.hpp"
#include "recipe/recipe_files.hpp"

namespace karst {

/// `recipe` has its seed and its materials already, and `compiler` its fields.
void read_terrain(const TomlValue& root, RecipeFiles& files, Compiler& compiler, Recipe& recipe);

/// Of a number or a formula.
[[nodiscard]] Formula formula_of(const TomlValue& value);
/// Returns `node`, which is the value's, unless it depends on y.
NodeId checked_flat(const Tape& tape, const TomlValue& value, NodeId node);

}  // namespace karst
