// The [[places]] and [[settlements]] parts of a recipe.
#pragma once
#include "recipe/recipe_structures.hpp"

namespace karst {

[[nodiscard]] Place read_place(const TomlValue& table, const StructureReader& structures,
                               const MaterialTable& materials);
/// All but its `where` and its seed.
[[nodiscard]] Settlement read_settlement(const TomlValue& table, const StructureReader& structures,
                                         const MaterialTable& materials);

}  // namespace karst
