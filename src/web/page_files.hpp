// The page's calls that only read and write files, and so can run in a Web Worker.
#pragma once
#include <nlohmann/json.hpp>

#include "recipe/recipe_drafts.hpp"

namespace karst {

/// Of a preset, or of a text that may be a stranger's, and so gets to read no file.
[[nodiscard]] Recipe recipe_in(const nlohmann::json& given);

/// What the page gives to `decodeFiles` in a Web Worker. It copies the files from their addresses.
[[nodiscard]] nlohmann::json decoding_request(const RecipeDrafts& drafts, const Undecoded& lack);

/// Unset for a name that is none of them.
[[nodiscard]] std::optional<nlohmann::json> call_for_files(const std::string& name,
                                                           const nlohmann::json& given);

}  // namespace karst
