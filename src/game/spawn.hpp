#pragma once
#include "world/world.hpp"

namespace karst {

/// Where a new player's feet go: on level ground under the sky near x = z = 0, or failing that on
/// the floor of a cave there. A world with neither gives the origin.
[[nodiscard]] Vec3 find_spawn(const World& world);

}  // namespace karst
