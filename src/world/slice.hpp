#pragma once
#include "world/map.hpp"

namespace karst {

/// A cut through the middle of the box, across `axis`, a pixel for each voxel. Solids and liquids
/// have their material's colour and open ones are dark, both banded by the recipe's density. A
/// level cut has north up; the others have up up, and east or south to the right.
[[nodiscard]] Image draw_slice(const World& world, VoxelBox box, int axis);

}  // namespace karst
