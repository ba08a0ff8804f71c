#pragma once
#include <vector>

#include "field/evaluator.hpp"
#include "voxel/density.hpp"

namespace karst {

/// Turns a formula into a signed distance field (SDF), by dividing it by the length of its
/// gradient. Scaling the formula therefore changes nothing. Owns working memory.
class SdfSampler {
public:
    /// Whose bounds may show that no surface is near. The tile's are far tighter, but blind to one
    /// that lies just beside it, which is then placed to within half a voxel.
    enum class Trust : std::uint8_t { box, tile };

    /// For 32³ samples, on whose tile the evaluator must be. `some` promises nothing; after the
    /// other answers every density is saturated.
    Coverage sample(Evaluator& evaluator, NodeId root, VoxelPos lowest, Trust trust,
                    ChunkDensities& out);

private:
    std::vector<double> values_;
};

}  // namespace karst
