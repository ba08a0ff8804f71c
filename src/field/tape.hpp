#pragma once
#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <tuple>
#include <vector>

#include "field/bounds.hpp"
#include "field/table.hpp"
#include "noise/noise.hpp"

namespace karst {

/// A place on a tape. A node's arguments always stand before it.
using NodeId = std::uint32_t;

/// The coordinates that a node depends on, as bits.
enum Axes : std::uint8_t { on_x = 1, on_y = 2, on_z = 4 };

struct Node {
    Op op = Op::constant;
    std::uint8_t axes = 0;
    std::array<NodeId, 3> args{};
    double value = 0;         ///< Of a constant.
    std::uint32_t which = 0;  ///< Of a noise or a table: its place among the tape's.
};

/// Compiled formulas, as one flat list of operations. Adding a node folds constants and finds the
/// same node if it is there already. Once built, any thread may read it.
class Tape {
public:
    static constexpr NodeId zero = 0, x = 1, y = 2, z = 3;

    Tape();

    NodeId constant(double value);
    NodeId apply(Op op, NodeId a, NodeId b = zero, NodeId c = zero);
    NodeId noise(const Noise& noise, NodeId at_x, NodeId at_y, NodeId at_z);
    NodeId look_up(const std::shared_ptr<const Table>& table, NodeId at_x, NodeId at_y,
                   NodeId at_z);

    /// `root` with `axis`, one of x, y and z, replaced by `other`.
    NodeId substitute(NodeId root, NodeId axis, NodeId other);
    /// The same with all three replaced at once.
    NodeId moved(NodeId root, const std::array<NodeId, 3>& to);
    /// The same nodes, whose noises skip the octaves that are finer than `step` metres, and whose
    /// tables do likewise.
    [[nodiscard]] Tape coarsened(double step) const;
    /// The same for the tables alone.
    [[nodiscard]] Tape with_coarse_tables(double step) const;

    [[nodiscard]] std::size_t size() const { return nodes_.size(); }
    [[nodiscard]] const Node& operator[](NodeId id) const { return nodes_[id]; }
    [[nodiscard]] const Noise& noise_of(const Node& node) const { return noises_[node.which]; }
    [[nodiscard]] const Table& table_of(const Node& node) const { return *tables_[node.which]; }

    /// Whether each argument follows its own axis alone, so that the samples form a grid.
    [[nodiscard]] bool is_grid_noise(const Node& node) const;
    /// Node 0 and all that `root` depends on, in order, ending with `root`.
    [[nodiscard]] std::vector<NodeId> needs(NodeId root) const;
    /// Computes a node that has arguments.
    void run(const Node& node, const std::array<Operand, 3>& args, double* out, int count) const;
    /// Holds all that `run` can give for arguments in these intervals.
    [[nodiscard]] Interval bound(const Node& node, Interval a, Interval b, Interval c) const {
        if (node.op == Op::noise) return {noise_of(node).lowest(), 1};
        return node.op == Op::table ? table_of(node).bounds({a, b, c}) : bound_op(node.op, a, b, c);
    }

private:
    NodeId intern(Node node);

    std::vector<Node> nodes_;
    std::vector<Noise> noises_;
    std::vector<std::shared_ptr<const Table>> tables_;
    std::map<std::tuple<Op, std::array<NodeId, 3>, double, std::uint32_t>, NodeId> known_;
};

}  // namespace karst
