#pragma once
#include "exchange/part.hpp"

namespace karst {

/// Takes triangles out of a welded part by half-edge collapses, cheapest first by quadric error,
/// moving the surface by about `tolerance` metres at most and its rim not at all.
///
/// It makes no triangle of no area, folds none over, and keeps the topology, even together with
/// neighbours that are simplified apart from it. meshoptimizer's simplifier promises none of that.
/// `is_shared` holds for the positions that a neighbour may have too, which stay as well.
void simplify(Part& part, float tolerance, const std::function<bool(glm::vec3)>& is_shared);

}  // namespace karst
