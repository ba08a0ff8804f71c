#pragma once
#include <vector>

#include "core/checkpoint.hpp"
#include "recipe/recipe.hpp"
#include "voxel/space.hpp"

namespace karst {

struct Lookout {
    ChunkPos column;
    double yaw;
};

/// Places near the origin where `where` holds, the one with the finest view first: open ground
/// that falls away, water, and heights beyond. It generates no chunks.
[[nodiscard]] std::vector<Lookout> find_lookouts(const Recipe& recipe, NodeId where,
                                                 const Unfinished& unfinished = {});

}  // namespace karst
