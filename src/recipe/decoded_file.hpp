// What a recipe makes of its files, and how one engine hands that to another of the same build.
#pragma once
#include <variant>

#include "core/checkpoint.hpp"
#include "formats/model.hpp"
#include "recipe/height_table.hpp"
#include "recipe/passage_table.hpp"
#include "recipe/recipe.hpp"

namespace karst {

struct DecodedFile {
    std::variant<Image, HeightPyramid, PassageTable, Model, BlockTable> content;
};

/// These may take longer than a frame to decode. A prefab's model and a table of blocks are small.
template <class Content>
concept SlowToDecode = std::same_as<Content, Image> || std::same_as<Content, HeightPyramid> ||
    std::same_as<Content, PassageTable>;

/// Writes those that are slow to decode, as they lie in memory. It is no format to store.
void pack_decoded(const DecodedFiles& files, const Path& path);

/// Trusts what it reads. There is a checkpoint after each megabyte.
[[nodiscard]] DecodedFiles unpack_decoded(const Path& path, const Unfinished& unfinished = {});

}  // namespace karst
