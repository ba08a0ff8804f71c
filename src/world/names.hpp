// Telling saved worlds by name, and making new ones.
#pragma once
#include <optional>
#include <string>

#include "core/files.hpp"
#include "recipe/recipe.hpp"

namespace karst {

/// Whether `name` stands for a saved world, and not for a recipe or a preset.
[[nodiscard]] bool names_saved_world(const std::string& name);

/// Throws what making a saved world there would, before long work is done.
void check_new_world_name(const Path& path);

/// Makes a saved world of a recipe or a preset, and never overwrites one.
Recipe create_world(const std::string& path, const std::string& recipe,
                    std::optional<std::int64_t> seed);

/// Verifies a saved world and copies it as of one moment, even while another program writes it.
/// Never overwrites anything.
void back_up_world(const Path& path, const Path& copy);

}  // namespace karst
