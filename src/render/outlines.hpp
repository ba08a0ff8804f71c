#pragma once
#include "view/frame_planner.hpp"

namespace karst {

/// Thin boxes along the edges of the highlighted voxel and of the brush. They stand in for the
/// marks that the desktop's shaders draw on the terrain, for which the standalone ones have no
/// room.
[[nodiscard]] std::vector<GpuBox> outlines_of(const Uniforms& frame);

}  // namespace karst
