#pragma once
#include "physics/raycast.hpp"

namespace karst {

/// Metres along a swept box's side, and of its motion.
inline constexpr double min_swept_side = 0.001, max_swept_side = 64, max_swept_distance = 1024;

/// The first cube or smooth surface that an axis-aligned box meets as it moves. Touching is not
/// meeting, so a box may slide along a floor. It passes through plants and liquid. `half` is half
/// of its sides.
[[nodiscard]] std::optional<RayHit> sweep_box(const ChunkSource& world, Vec3 centre, Vec3 half,
                                              Vec3 motion);

}  // namespace karst
