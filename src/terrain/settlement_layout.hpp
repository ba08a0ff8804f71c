#pragma once
#include "terrain/site_ground.hpp"

namespace karst {

/// Runs streets out from `centre` by the easiest ways, and stands buildings along them. `ground`
/// reaches as far round it as the settlement does. Unset if too few buildings fit. It has
/// checkpoints, and `unfinished` refers to none of the other arguments.
[[nodiscard]] std::optional<SitePlan> lay_out(const Settlement& settlement, VoxelPos centre,
                                              SiteGround& ground, Unfinished& unfinished);

}  // namespace karst
