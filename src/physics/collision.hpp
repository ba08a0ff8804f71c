// Player collision: sweeps a body through terrain. Against cubes it is an axis-aligned box, and
// against smooth rock a capsule, made of a stack of spheres.
#pragma once
#include "physics/body.hpp"

namespace karst {

/// Standing on a cube, or on smooth rock that is no steeper than 50 degrees.
[[nodiscard]] bool is_grounded(const ChunkSource& world, const Body& body);
[[nodiscard]] bool is_embedded(const ChunkSource& world, const Body& body);

/// Whether a block of that material there would reach into the body.
[[nodiscard]] bool would_block(const MaterialTable& materials, Material material, VoxelPos voxel,
                               const Body& body);
/// Whether it is in a voxel with something to climb.
[[nodiscard]] bool is_on_ladder(const ChunkSource& world, const Body& body);

/// Moves a body that is inside terrain up to the first place where it fits, within 256 m.
/// Returns whether it is clear now.
bool lift_clear(const ChunkSource& world, Body& body);

/// Moves as far as the way is free, sliding along what is met. The whole way is tested, so no
/// distance tunnels.
void sweep(const ChunkSource& world, Body& body, Vec3 motion);

}  // namespace karst
