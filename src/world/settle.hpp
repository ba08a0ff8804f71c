#pragma once
#include "core/checkpoint.hpp"
#include "voxel/chunk_source.hpp"
#include "world/edit.hpp"
#include "world/history.hpp"

namespace karst {

class WorldEditor;

/// Adds to an edit's diffs what BlockRules make of them, within `allowed`. `world` and `overlay`
/// are as before the edit. A neighbour that only joins or turns a corner does not count as changed.
void settle(History::Step& step, const Edit& edit, const VoxelBox& allowed,
            const ChunkSource& world, const ChunkMap& overlay, const WorldEditor& editor,
            const Unfinished& unfinished);

}  // namespace karst
