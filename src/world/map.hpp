#pragma once
#include "core/image.hpp"
#include "world/world.hpp"

namespace karst {

inline constexpr int max_map_side = 8192;

/// The box from above with north up, a pixel for each column, shaded by slope. Empty columns are
/// transparent. Throws InputError past `max_map_side`.
[[nodiscard]] Image draw_map(const World& world, const VoxelBox& box);

}  // namespace karst
