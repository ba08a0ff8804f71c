#pragma once
#include "core/image.hpp"
#include "world/world.hpp"

namespace karst {

inline constexpr int max_map_side = 8192;

/// Throws InputError past `max_map_side`.
[[nodiscard]] Image blank_map(std::int64_t width, std::int64_t height);
[[nodiscard]] Color lit(Color color, double light);
/// Calls `draw(pixels, centres)` on the world's workers for each small square of a map of the box,
/// with the index of each pixel and its centre in metres. Squares that lie together come together,
/// so that they share the recipe's regions.
void for_each_square(
    const World& world, const Image& image, const VoxelBox& box, int scale, Checklist& drawn,
    const std::function<void(std::span<const std::size_t>, std::vector<Vec3>)>& draw);

/// The box from above with north up, shaded by slope, with a pixel for so many metres. Empty
/// columns are transparent, and biomes lend the ground their colours. At 1 it shows the voxels, and
/// else it is an overview.
[[nodiscard]] Image draw_map(const World& world, const VoxelBox& box, int scale = 1);
/// The same for a caller that may give up at a checkpoint.
[[nodiscard]] Image draw_map(const World& world, const VoxelBox& box, int scale,
                             Unfinished& unfinished);

/// A map that is sampled from the recipe. A pixel in which any column has been built on, dug or
/// stained shows those columns.
[[nodiscard]] Image draw_overview(const World& world, const VoxelBox& box, int scale);

/// The box's footprint with all above that height cut away: floors are shaded by how far down they
/// lie, and what the cut goes through is dark.
[[nodiscard]] Image draw_cutaway(const World& world, const VoxelBox& box, std::int32_t height);

}  // namespace karst
