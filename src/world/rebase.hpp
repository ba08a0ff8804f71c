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
    explicit PlayerChanges(const MaterialTable& materials) : materials_(materials) {}

    /// Here and below, `check` is called after each chunk. If it throws, a later call goes on from
    /// there.
    void read(const Recipe& recipe, const ChunkSource& world, std::span<const ChunkPos> edited,
              const std::function<void()>& check);
    /// Adds the edited chunks as they would be on `recipe`'s terrain. Throws InputError if it lacks
    /// a material that they need.
    void lay_over(const Recipe& recipe, std::vector<PlacedChunk>& chunks,
                  const std::function<void()>& check) const;

private:
    MaterialTable materials_;
    std::vector<ChunkDiff> diffs_;
};

/// A recipe that is to take the place of a world's own. `World::rebaser` fills in the rest.
struct RecipeChange {
    Recipe recipe;
    std::shared_ptr<PlayerChanges> changes{};
    std::vector<PlacedChunk> chunks{};  ///< Those changes, laid over its terrain.
    std::uint64_t revision = 0;         ///< Of the world's chunks, when the changes were read.
    std::uint64_t fingerprint = 0;      ///< The world's, once it has the recipe.
    Unfinished fingerprinting{};
};

}  // namespace karst
