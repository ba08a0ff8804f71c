#pragma once
#include "world/world.hpp"

namespace karst {

/// Writes a box as a Sponge schematic. Returns how many of its voxels are not air; if none, there
/// is no file.
std::int64_t write_schem(const World& world, const VoxelBox& box, const Path& path);

}  // namespace karst
