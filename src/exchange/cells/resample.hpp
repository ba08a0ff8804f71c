// From a world to a CellGrid. Each runs on the world's workers, and tells `report` the part done.
#pragma once
#include "exchange/cells/cell_grid.hpp"
#include "world/world.hpp"

namespace karst {

/// What counts as solid.
enum class Matter : std::uint8_t { rock, solids, solids_and_liquids };

/// The box, less any air that can be seen at little cost to fill its top.
[[nodiscard]] VoxelBox without_empty_top(const World& world, VoxelBox box);

/// How many cells of that size cover the box, along each axis.
[[nodiscard]] Vec3 cells_in(const VoxelBox& box, double cell);

/// From the voxels. `cell` is 0.5 or a whole number. The grid has `spare_layers` of open cells
/// under the box.
[[nodiscard]] CellGrid resample_voxels(const World& world, const VoxelBox& box, double cell,
                                       Matter matter, int spare_layers,
                                       const std::function<void(double)>& report);

/// From the lattice of the horizon's meshes at that level, with its liquids. Only the cells that
/// players have changed get a paint.
[[nodiscard]] CellGrid resample_horizon(const World& world, const VoxelBox& box, int level,
                                        const std::function<void(double)>& report);

}  // namespace karst
