#pragma once
#include "mesh/neighbourhood.hpp"
#include "scene/chunk_view.hpp"

namespace karst {

/// Voxels under a liquid's surface that count towards its depth.
inline constexpr int liquid_depth_reach = 16;

/// Fills in a liquid quad's corners, row by row: one more each way than it has voxels.
void shape_liquid(PackedQuad quad, const Neighbourhood& voxels, LiquidCorner* corners);

}  // namespace karst
