#pragma once
#include "lod/lod_node.hpp"
#include "recipe/recipe.hpp"
#include "terrain/sdf_sampler.hpp"

namespace karst {

/// Samples a recipe's ground and sea on the lattices of one level of LOD nodes. Of what is carved
/// it keeps only what lies open to the air above. Owns working memory, so each thread needs its
/// own.
class CoarseGround {
public:
    /// `recipe` must outlive this.
    CoarseGround(const Recipe& recipe, int level);
    CoarseGround(const CoarseGround&) = delete;
    CoarseGround& operator=(const CoarseGround&) = delete;

    /// The recipe's, less the octaves that are too fine for this level.
    [[nodiscard]] const Tape& tape() const { return tape_; }

    /// Fills `out` with depths in cells, from one sample before the LOD node's corner on each axis.
    /// Unless the answer is `some`, no surface comes near the LOD node, nor will one at a finer
    /// level.
    Coverage sample(LodNode lod_node, ChunkDensities& out);

private:
    [[nodiscard]] Coverage prove(VoxelPos lowest);
    /// The columns in which the layer at `y` is open, or is carved all the way up to where one is.
    [[nodiscard]] RowSet shafts_at(std::int32_t y, RowSet wanted);
    void carve(VoxelPos lowest, ChunkDensities& densities);
    void add_flood(const Flood& flood, VoxelPos lowest, ChunkDensities& densities);
    void add_rivers(Operand levels, VoxelPos lowest, ChunkDensities& densities) const;

    const Recipe& recipe_;
    double step_;
    Tape tape_;
    std::vector<Flood> floods_;  ///< Each `where` ignores y: whether its surface covers a column.
    Evaluator evaluator_;
    SdfSampler distances_;
};

}  // namespace karst
