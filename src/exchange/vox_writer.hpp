#pragma once
#include "world/world.hpp"

namespace karst {

/// Writes a box as a MagicaVoxel scene, with `origin` at the scene's. Returns how many voxels that
/// is; if none, there is no file. `report` is told the part done.
std::int64_t write_vox(const World& world, const VoxelBox& box, VoxelPos origin, const Path& path,
                       const std::function<void(double)>& report);

}  // namespace karst
