#pragma once
#include "exchange/part.hpp"

namespace karst {

/// Takes triangles out of a welded part by half-edge collapses, cheapest first by quadric error,
/// moving the surface by about `tolerance` metres at most and its rim not at all. A greater
/// tolerance makes the same collapses and then more, so it never leaves more triangles.
///
/// It makes no triangle of no area, folds none over, and keeps the topology, even together with
/// neighbours that are simplified apart from it. meshoptimizer's simplifier promises none of that.
/// `is_shared` holds for the positions that a neighbour may have too, which stay as well. It may be
/// null.
void simplify(Part& part, float tolerance, const std::function<bool(glm::vec3)>& is_shared);

/// The same for the parts of one closed surface together, until they have no more than `budget`
/// triangles, however far that moves it. Returns how many are left, which may be more.
std::size_t simplify_to(std::vector<Part>& parts, std::size_t budget);

/// The same for one mesh, whose colours count beside its shape: a difference of 1 in a channel is
/// as bad as one of 1 in position. A negative colour is none. Returns indices of the same vertices.
[[nodiscard]] std::vector<std::uint32_t> simplify_to(std::span<const glm::vec3> positions,
                                                     std::span<const glm::vec3> colors,
                                                     std::span<const std::uint32_t> indices,
                                                     std::size_t budget);

}  // namespace karst
