#pragma once
#include <span>

#include "recipe/recipe.hpp"
#include "store/world_file.hpp"
#include "voxel/chunk_source.hpp"
#include "world/chunk_diff.hpp"

namespace karst {

/// What players have changed in a world, apart from its terrain, to be laid over other terrain.
class PlayerChanges {
public:
    /// Here and below, `check` is called before each chunk, and may throw.
    PlayerChanges(const Recipe& recipe, const ChunkSource& world, std::span<const ChunkPos> edited,
                  const std::function<void()>& check);

    /// The edited chunks as they would be on `recipe`'s terrain. Throws InputError if it lacks a
    /// material that they need.
    [[nodiscard]] std::vector<PlacedChunk> laid_over(const Recipe& recipe,
                                                     const std::function<void()>& check) const;

private:
    MaterialTable materials_;
    std::vector<ChunkDiff> diffs_;
};

/// A recipe that is ready to take the place of a world's own.
struct RecipeChange {
    Recipe recipe;
    std::shared_ptr<const PlayerChanges> changes;
    std::vector<PlacedChunk> chunks;  ///< Those changes, laid over its terrain.
    std::uint64_t revision;           ///< Of the world's chunks, when the changes were read.
};

}  // namespace karst
