#pragma once
#include "world/world.hpp"

namespace karst {

/// Where a new player starts: on level ground under the sky near x = z = 0, or failing that on
/// the floor of a cave there, facing the way on. A world with neither gives the origin.
[[nodiscard]] SavedPlayer find_spawn(const World& world);

}  // namespace karst
