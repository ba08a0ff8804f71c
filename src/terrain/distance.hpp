#pragma once
#include <vector>

#include "core/density.hpp"
#include "field/evaluator.hpp"

namespace karst {

/// Turns a formula into distances from the surface where it is 0, by dividing it by its own slope.
/// Scaling the formula therefore changes nothing. Owns working memory.
class DistanceSampler {
public:
    /// The evaluator must be on the chunk's tile. `some` promises nothing; after the other answers
    /// every density is saturated.
    Coverage sample(Evaluator& evaluator, NodeId root, ChunkPos pos, ChunkDensities& out);

private:
    std::vector<double> values_;
};

}  // namespace karst
