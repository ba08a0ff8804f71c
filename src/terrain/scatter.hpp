#pragma once
#include "field/columns.hpp"
#include "field/evaluator.hpp"
#include "recipe/recipe.hpp"
#include "terrain/instance.hpp"
#include "terrain/site_planner.hpp"
#include "voxel/chunk_source.hpp"
#include "voxel/density.hpp"

namespace karst {

/// A cell of a scatter's grid.
struct Candidate {
    VoxelPos column;
    double roll;  ///< From 0 to 1.

    /// Whether the column bears shapes, where the scatter has that chance.
    [[nodiscard]] bool is_chosen(double chance) const { return roll < chance; }
};

/// Those whose columns lie in the box, in an order that does not depend on it.
[[nodiscard]] std::vector<Candidate> candidates_in(const Scatter& scatter, const VoxelBox& box);

/// The prefab that grows in a column. `root` is the first open voxel from the ground.
[[nodiscard]] Placed prefab_at(const Scatter& scatter, VoxelPos root);

/// Draws a recipe's scatters into chunks. Each shape is a pure function of the seed and the ground
/// in its own column, so it is whole across chunks. What a column of chunks shares is kept until
/// another is asked for. Owns working memory, so each thread needs its own.
class Scatterer {
public:
    /// `scatters` is one of the lists of `recipe`, which must outlive this.
    Scatterer(const Recipe& recipe, const std::vector<Scatter>& scatters)
        : recipe_(recipe), scatters_(scatters), columns_(recipe.tape), bounds_(recipe.tape) {}

    /// The shapes whose first open voxel is in the chunk. It leaves out those whose ground is gone
    /// from `world`, and those with no voxels that have been built over.
    [[nodiscard]] std::vector<ScatterInstance> instances(ChunkPos pos, const ChunkSource& world);

    /// Where the ground that bears shapes near that column of chunks may be. Cover is left out.
    [[nodiscard]] Interval bounds_of_ground(ChunkPos pos, std::int32_t low, std::int32_t high);

    /// False only if no tapering shape reaches into the chunk.
    [[nodiscard]] bool may_grow(ChunkPos pos);

    /// Each takes a scatter by its place in the list. This one raises the densities where
    /// tapering shapes reach into the chunk.
    void grow(std::size_t index, ChunkPos pos, ChunkDensities& densities);
    /// Prefabs replace nothing solid.
    void place(std::size_t index, ChunkPos pos, Canvas& canvas);
    /// The same for cover, which is too dense to be sampled a column at a time. The evaluator must
    /// be on the chunk's tile, and `roots` has the open voxels next to the ground that bears it.
    void cover(std::size_t index, ChunkPos pos, const RowMask& roots, Evaluator& evaluator,
               Canvas& canvas);

private:
    /// Those near a column of chunks, less some that can be seen at little cost to bear nothing.
    [[nodiscard]] std::vector<Candidate> candidates_near(const Scatter& scatter, ChunkPos pos);
    void move_to(ChunkPos pos);
    template <class Visit>
    void for_each_root(std::size_t index, ChunkPos pos, Visit visit);

    const Recipe& recipe_;
    const std::vector<Scatter>& scatters_;
    std::optional<ChunkPos> tile_;
    Columns columns_;
    Evaluator bounds_;
    std::vector<SitePlanRef> sites_;   ///< Those that may clear a shape near the tile.
    std::vector<VoxelPos> positions_;  ///< Of those columns, scatter by scatter.
    std::vector<std::size_t> starts_;  ///< Where each scatter's begin, and one more.
};

}  // namespace karst
