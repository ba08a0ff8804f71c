// What a player's press does with one block: where it goes, which way it faces, and what opens.
#pragma once
#include "physics/body.hpp"
#include "physics/raycast.hpp"
#include "world/edit.hpp"

namespace karst {

/// Where a player points.
struct Aim {
    RayHit hit;
    Vec3 point, direction;
};

/// The first voxel out from the surface that is free, if any. Grass gives way.
[[nodiscard]] std::optional<VoxelPos> free_voxel_at(const ChunkSource& world, const Aim& aim);

/// With the states that suit a block placed so.
[[nodiscard]] Material facing_as_aimed(const MaterialTable& materials, Material material,
                                       const Aim& aim);

/// Unset if it has no room or nothing to hold it, or would be in the body's way.
[[nodiscard]] std::optional<Edit> placement_of(const ChunkSource& world, Material material,
                                               const Aim& aim, const Body& body);

/// Opens or shuts what is there, if that can be.
[[nodiscard]] std::optional<Edit> use_of(const ChunkSource& world, VoxelPos voxel);

}  // namespace karst
