// The [materials] and [atmosphere] parts of a recipe.
#pragma once
#include <functional>

#include "core/atmosphere.hpp"
#include "core/material.hpp"
#include "formats/toml_reader.hpp"

namespace karst {

/// The bytes of the file that a value names. They outlive the reading of the recipe.
using AssetReader = std::function<std::string_view(const TomlValue& path)>;

[[nodiscard]] Color read_color(const TomlValue& value);

[[nodiscard]] MaterialTable read_materials(const TomlValue& table, const AssetReader& read_asset);

[[nodiscard]] Atmosphere read_atmosphere(const TomlValue& table);

}  // namespace karst
