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

/// Bounds a node along single columns. What ignores y is exact, which makes them far tighter than
/// those of a box.
class ColumnBounds {
public:
    /// `tape` must outlive this.
    ColumnBounds(const Tape& tape, NodeId root, std::span<const VoxelPos> columns);

    /// Holds the node's value in a column, by its place in the list, from layer `low` to `high`.
    [[nodiscard]] Interval over(std::size_t column, std::int32_t low, std::int32_t high);

private:
    const Tape& tape_;
    std::vector<NodeId> order_;
    std::vector<std::vector<double>> exact_;  ///< By node, then column.
    std::vector<Interval> ranges_;
};

}  // namespace karst
