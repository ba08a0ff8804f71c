#pragma once
#include "world/world.hpp"

namespace karst {

/// Where a new player starts, by the rules in docs/recipes.md.
[[nodiscard]] SavedPlayer find_spawn(const World& world, const Unfinished& unfinished = {});

}  // namespace karst
