#pragma once
#include <optional>

#include "voxel/chunk_source.hpp"
#include "voxel/space.hpp"

namespace karst {

struct RayHit {
    VoxelPos voxel;   ///< On smooth rock, its nearest voxel.
    Vec3 normal;      ///< Of the face or triangle met; zero if the ray began inside something.
    double distance;  ///< Metres.
};

inline constexpr double max_ray_reach = 100000;

enum class Through : std::uint8_t { liquid, plants /* and liquid */ };

/// The first cube, plant or smooth surface within `reach` metres. `direction` is of any length but
/// 0.
[[nodiscard]] std::optional<RayHit> raycast(const ChunkSource& world, Vec3 origin, Vec3 direction,
                                            double reach, Through through = Through::liquid);

}  // namespace karst
