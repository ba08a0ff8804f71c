#pragma once
#include "terrain/recipe.hpp"

namespace karst {

/// A height above which, up to the top of the chunk at `from`, the recipe makes only air in the
/// marked columns. `columns` has a word for each z. It may lie below the world.
[[nodiscard]] std::int32_t highest_in_shafts(const Recipe& recipe, ChunkPos from,
                                             std::span<const std::uint32_t, chunk_edge> columns);

}  // namespace karst
