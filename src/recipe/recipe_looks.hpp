// The [materials] and [atmosphere] parts of a recipe.
#pragma once
#include <functional>
#include <span>

#include "formats/toml_reader.hpp"
#include "voxel/atmosphere.hpp"
#include "voxel/material.hpp"

namespace karst {

/// Gives the picture that a value names.
using PictureReader = std::function<std::shared_ptr<const Image>(const TomlValue& path)>;

/// For a material that is no part of a recipe, and so can bring no file.
[[noreturn]] std::shared_ptr<const Image> refuse_picture(const TomlValue& path);

inline constexpr std::size_t max_material_name_bytes = 64, max_definition_bytes = 4096;

/// Those of `texts` that `materials` lacks. Throws InputError unless all of them can be added to it
/// with no change to the terrain.
[[nodiscard]] std::vector<MaterialInfo> read_additions(std::span<const MaterialText> texts,
                                                       const MaterialTable& materials);

/// The table that makes that material, with its mean colour in place of any picture.
[[nodiscard]] MaterialText text_of(const MaterialInfo& material);
/// A cube in place of a smooth material that `text_of` has written. Any other stays as it is.
[[nodiscard]] MaterialText without_smoothness(MaterialText text);

[[nodiscard]] Color read_color(const TomlValue& value);

/// `shapes` is the recipe's table of its own.
[[nodiscard]] std::vector<MaterialInfo> read_material_list(
    const TomlValue& table, const PictureReader& read_picture,
    const std::optional<TomlValue>& shapes = {});

[[nodiscard]] Atmosphere read_atmosphere(const TomlValue& table);

}  // namespace karst
