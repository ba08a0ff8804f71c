// A name that is misspelt under `extends` replaces nothing, and is just one more that nothing uses.
#pragma once
#include <set>

#include "formats/toml_reader.hpp"
#include "recipe/recipe.hpp"

namespace karst {

/// Warns of each entry of the table `key`, which holds things of that `kind`, that is not among
/// `used`, which is in order. Those of a preset are not the user's to mend.
void warn_of_unused(const TomlValue& root, std::string_view key, std::string_view kind,
                    const std::vector<std::string_view>& used, Recipe& recipe);

/// A named table whose name is a slip away from one in the base changes nothing there, and joins
/// the list. Returns a warning for each.
[[nodiscard]] std::vector<Warning> misspelt_tables(const TomlValue& root);

/// Such a table lacks the keys that it would have had from the base. If `error` is about one, this
/// adds the base's nearest name to the remedy.
[[nodiscard]] InputError with_base_name(const TomlValue& root, const InputError& error);

/// Those that the terrain is made of, so far.
[[nodiscard]] std::set<Material> used_materials(const Recipe& recipe);

/// A material may be there just to build with, so this warns only of one that the terrain does not
/// use, and whose name is a slip away from that of one in another file.
void warn_of_misspelt_materials(const TomlValue& root, const std::set<Material>& used,
                                Recipe& recipe);

}  // namespace karst
