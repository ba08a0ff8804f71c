#pragma once
#include <span>

#include "recipe/recipe.hpp"
#include "store/world_file.hpp"
#include "world/chunk_diff.hpp"

namespace karst {

/// What players have changed in a world, apart from its terrain, to be laid over other terrain.
class PlayerChanges {
public:
    PlayerChanges(const Recipe& recipe, std::span<const PlacedChunk> edited);

    /// The edited chunks as they would be on `recipe`'s terrain. Throws InputError if it lacks a
    /// material that they need.
    [[nodiscard]] std::vector<PlacedChunk> laid_over(const Recipe& recipe) const;

private:
    MaterialTable materials_;
    std::vector<ChunkDiff> diffs_;
};

}  // namespace karst
