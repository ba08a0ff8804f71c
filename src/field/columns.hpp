#pragma once
#include <optional>
#include <span>
#include <vector>

#include "field/plane.hpp"
#include "voxel/coords.hpp"

namespace karst {

/// Samples a tape in columns that lie anywhere, with the Evaluator's results. What ignores y is
/// computed once for them. Owns working memory, so each thread needs its own.
class Columns {
public:
    /// `tape` must outlive this and not grow.
    explicit Columns(const Tape& tape)
        : tape_(tape), plane_(tape), values_(tape.size()), ranges_(tape.size()) {}

    /// In metres. The spans have one size.
    void set(std::span<const double> x, std::span<const double> z);
    /// Through these voxels' centres.
    void set(std::span<const VoxelPos> voxels);
    /// Just these of them, in ascending order. What has been computed stays.
    void keep(std::span<const std::size_t> kept);
    [[nodiscard]] std::size_t size() const { return size_; }

    /// The node's value in each column, at that column's own height in metres.
    [[nodiscard]] std::vector<double> at(NodeId root, std::span<const double> y);
    [[nodiscard]] std::vector<double> at(NodeId root, double y) {
        return at(root, std::vector<double>(size_, y));
    }
    /// Its values in `height` voxels of one column, from layer `y` up. Valid until the next call.
    [[nodiscard]] Operand up(NodeId root, std::size_t column, std::int32_t y, int height);
    /// Holds its values from layer `low` to `high`, in one column or else in all. What ignores y is
    /// exact, which makes this far tighter than the bounds of a box.
    [[nodiscard]] Interval over(NodeId root, std::optional<std::size_t> column, std::int32_t low,
                                std::int32_t high);

private:
    /// With the heights in the node y's values. `flat` gives the values of a node that ignores y.
    template <class Flat>
    Operand run(NodeId root, int count, Flat flat);

    const Tape& tape_;
    Plane plane_;
    std::size_t size_ = 0;
    std::vector<std::vector<double>> values_;  ///< By node.
    std::vector<Interval> ranges_;
};

/// Whether the node exceeds 0 at one voxel. For many, keep a Columns.
[[nodiscard]] bool holds_at(const Tape& tape, NodeId root, VoxelPos p);

}  // namespace karst
