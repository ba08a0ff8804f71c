// The page's calls that only read and write files, and so can run in a Web Worker.
#pragma once
#include <nlohmann/json.hpp>

#include "recipe/recipe.hpp"

namespace karst {

/// Of a preset, or of a text that may be a stranger's, and so gets to read no file.
[[nodiscard]] Recipe recipe_in(const nlohmann::json& given);

/// Unset for a name that is none of them.
[[nodiscard]] std::optional<nlohmann::json> call_for_files(const std::string& name,
                                                           const nlohmann::json& given);

}  // namespace karst
