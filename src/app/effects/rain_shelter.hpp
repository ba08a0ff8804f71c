#pragma once
#include "app/effects/light_probe.hpp"
#include "view/frame.hpp"

namespace karst {

/// Anything but air and plants keeps the rain off what is under it. Null if the light over the
/// voxels round the eye is not known, as that tells of roofs which are higher still.
[[nodiscard]] std::shared_ptr<const RainShelter> shelter_round(const ChunkSource& world, Vec3 eye,
                                                               const LightProbe& light_at);

}  // namespace karst
