// Questions about whole regions. Each runs on the world's workers.
#pragma once
#include <array>
#include <vector>

#include "world/world.hpp"

namespace karst {

inline constexpr double max_query_chunks = 262144;

/// Voxels of each material, by its index.
[[nodiscard]] std::vector<std::int64_t> count_voxels(const World& world, const VoxelBox& box,
                                                     const Unfinished& unfinished = {});

/// Depends only on the box's size and on what is in it, with densities and stains, and materials by
/// name. It finds differences; it is not meant to resist forgery.
[[nodiscard]] std::uint64_t hash_voxels(const World& world, const VoxelBox& box,
                                        const Unfinished& unfinished = {});

struct ColumnTop {
    std::int32_t y = 0;
    Material material = Material::air;  ///< Air if the column has nothing in it.
    Stain stain = Stain::none;
};

/// The highest solid or liquid voxel from `high` down to `low` in each column of a chunk's
/// footprint, x fastest. Gives up after 256 chunks that bounds could not skip.
[[nodiscard]] std::array<ColumnTop, chunk_area> find_tops(const World& world, std::int32_t chunk_x,
                                                          std::int32_t chunk_z, std::int32_t low,
                                                          std::int32_t high);

}  // namespace karst
