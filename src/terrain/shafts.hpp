// What bounds can say of the terrain high above a place.
#pragma once
#include "recipe/recipe.hpp"

namespace karst {

/// A height above which, up to the top of the chunk at `from`, the recipe makes only air in the
/// marked columns. `columns` has a word for each z. It may lie below the world.
[[nodiscard]] std::int32_t highest_in_shafts(const Recipe& recipe, ChunkPos from,
                                             std::span<const std::uint32_t, chunk_edge> columns);

/// The most that bounds allow the ground in a chunk.
[[nodiscard]] double densest_in(const Recipe& recipe, ChunkPos pos);

/// The y of the highest chunk, from `from` down to `lowest`, that has rooms or lies next to ground
/// that may be denser than `ceiling`.
[[nodiscard]] std::int32_t highest_denser(const Recipe& recipe, ChunkPos from, double ceiling,
                                          std::int32_t lowest);

}  // namespace karst
