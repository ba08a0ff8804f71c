#pragma once
#include "core/image.hpp"
#include "world/world.hpp"

namespace karst {

struct FieldMap {
    Image image;
    Interval range;  ///< Of the values, which its colours span.
};

/// The colour of a value that lies this far through the range, from 0 to 1.
[[nodiscard]] Color field_color(double part);

/// One of the recipe's fields over the box's footprint, at its middle height, with north up and a
/// pixel for `scale` metres. It is shaded as a relief.
[[nodiscard]] FieldMap draw_field(const World& world, NodeId field, const VoxelBox& box, int scale);

}  // namespace karst
