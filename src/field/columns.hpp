#pragma once
#include <span>
#include <vector>

#include "core/coords.hpp"
#include "field/tape.hpp"

namespace karst {

/// A node's values in columns that lie anywhere: for each of `columns` in turn, `height` voxels
/// from layer `y` up. Equal to the Evaluator's, without its pruning. `height` is at most 1024.
[[nodiscard]] std::vector<double> sample_columns(const Tape& tape, NodeId root,
                                                 std::span<const VoxelPos> columns, std::int32_t y,
                                                 int height);

}  // namespace karst
