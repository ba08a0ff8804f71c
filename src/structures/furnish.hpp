#pragma once
#include "structures/rooms.hpp"

namespace karst {

/// Where a style's prefabs go in `room`. None meets another, or any of `taken`, and none bars the
/// way round the room's walls.
[[nodiscard]] std::vector<Placed> furnish(const VoxelBox& room, const RoomStyle& style,
                                          const std::vector<VoxelBox>& taken, Random random);

}  // namespace karst
