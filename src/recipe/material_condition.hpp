#pragma once
#include "recipe/recipe.hpp"

namespace karst {

/// Adds to the recipe's tape a condition that holds where its ground is of one of these materials:
/// MaterialMasks::assign, as a formula. The recipe has all its layers and lodes.
[[nodiscard]] NodeId made_of(Recipe& recipe, std::span<const Material> materials);

}  // namespace karst
