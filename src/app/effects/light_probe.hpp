#pragma once
#include <functional>
#include <optional>

#include "light/chunk_light.hpp"

namespace karst {

/// The light in a voxel. Unset if it cannot be had without waiting.
using LightProbe = std::function<std::optional<Light>(VoxelPos)>;

}  // namespace karst
