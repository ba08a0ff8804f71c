#pragma once
#include "mesh/neighbourhood.hpp"
#include "scene/chunk_view.hpp"

namespace karst {

/// Voxels down to which a liquid's depth is measured.
inline constexpr int liquid_depth_reach = 16;

/// No light bounces off a liquid, so its shades hold other things in that place: in the lowest byte
/// the depth under each corner, in sixteenths of a voxel, and in the next how far the corner is
/// lowered, in 256ths.
void shape_liquid(PackedQuad quad, const Neighbourhood& voxels, Shade* shades);

}  // namespace karst
