#pragma once
#include "app/designer.hpp"
#include "desktop/settings.hpp"
#include "world/world.hpp"

namespace karst {

/// Plays in a window until the player quits. Settings changed on the way go to `settings_file`.
/// With a designer, the world follows its recipe.
void play(World& world, const std::string& title, Settings settings, const Path& settings_file,
          std::optional<Designer> designer);

/// The share of the memory setting that goes to voxels; meshes have the rest.
[[nodiscard]] std::size_t voxel_budget(const Settings& settings);

}  // namespace karst
