// Where a recipe's places and settlements stand. A plan is made when a box first comes near it, and
// is kept in the recipe's caches. Any thread may call these.
#pragma once
#include "recipe/recipe.hpp"

namespace karst {

using SitePlanRef = std::shared_ptr<const SitePlan>;

/// Visits the plans that draw anything in the columns of `box`: the places', and then the
/// settlements'.
void for_each_site(const Recipe& recipe, const VoxelBox& box,
                   const std::function<void(const SitePlanRef&)>& visit);
/// The same for the settlements of one of the recipe's tables.
void for_each_site(const Recipe& recipe, const Settlement& settlement, const VoxelBox& box,
                   const std::function<void(const SitePlanRef&)>& visit);
[[nodiscard]] SitePlanRef plan_of(const Recipe& recipe, const Place& place);

[[nodiscard]] std::vector<SitePlanRef> sites_near(const Recipe& recipe, const VoxelBox& box);
/// Whether any of them leaves no room for that scatter's shape, with that first open voxel.
[[nodiscard]] bool is_cleared(const std::vector<SitePlanRef>& sites, const Scatter& scatter,
                              VoxelPos root);
/// From a scatter's root to the furthest site that may clear it.
inline constexpr int clearing_reach = Prefab::max_side / 2;

/// The highest voxel that a site draws in the columns of `box`, of those that reach down to its
/// top.
[[nodiscard]] std::optional<std::int32_t> top_of_sites(const Recipe& recipe, const VoxelBox& box);
/// Whether rooms or sites may change any voxel of the box.
[[nodiscard]] bool meets_structures(const Recipe& recipe, const VoxelBox& box);

}  // namespace karst
