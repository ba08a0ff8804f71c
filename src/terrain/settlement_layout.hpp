#pragma once
#include "terrain/site_ground.hpp"
#include "voxel/random.hpp"

namespace karst {

/// Runs streets out from `centre` by the easiest ways, and stands buildings along them. `ground`
/// reaches as far round it as the settlement does. Unset if too few buildings fit.
[[nodiscard]] std::optional<SitePlan> lay_out(const Settlement& settlement, VoxelPos centre,
                                              SiteGround ground, Random random);

}  // namespace karst
