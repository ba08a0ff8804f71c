#include "field/columns.hpp"

#include <algorithm>

#include "field/bounds.hpp"

namespace karst {

std::vector<double> sample_columns(const Tape& tape, NodeId root, std::span<const VoxelPos> columns,
                                   std::int32_t y, int height) {
    const std::vector<NodeId> order = tape.needs(root);
    const int tall = (height + op_batch - 1) / op_batch * op_batch;
    const auto is_flat = [&](NodeId id) { return (tape[id].axes & on_y) == 0; };
    // What ignores y is computed for a batch of columns at once, and the rest up each column.
    std::vector<std::vector<double>> values(root + 1);
    for (const NodeId id : order) values[id].assign(is_flat(id) ? op_batch : tall, tape[id].value);
    for (std::size_t i = 0; root >= Tape::y && i < values[Tape::y].size(); ++i)
        values[Tape::y][i] = y + static_cast<double>(i) + 0.5;

    std::vector<double> out;
    for (std::size_t column = 0; column < columns.size(); ++column) {
        const std::size_t lane = column % op_batch;
        const auto up_column = [&](NodeId id) {
            return is_flat(id) ? Operand{nullptr, values[id][lane]} : Operand{values[id].data()};
        };
        for (const NodeId id : order) {
            const Node& node = tape[id];
            const auto& [a, b, c] = node.args;
            if (!is_flat(id)) {
                if (node.op != Op::y)
                    tape.run(node, {up_column(a), up_column(b), up_column(c)}, values[id].data(),
                             tall);
            } else if (lane == 0 && (node.op == Op::x || node.op == Op::z)) {
                for (std::size_t i = 0; i < op_batch; ++i)
                    values[id][i] = columns[std::min(column + i, columns.size() - 1)]
                                           [node.op == Op::x ? 0 : 2] +
                                    0.5;
            } else if (lane == 0 && node.op != Op::constant) {
                tape.run(node, {{{values[a].data()}, {values[b].data()}, {values[c].data()}}},
                         values[id].data(), op_batch);
            }
        }
        for (int i = 0; i < height; ++i) out.push_back(up_column(root)[i]);
    }
    return out;
}

ColumnBounds::ColumnBounds(const Tape& tape, NodeId root, std::span<const VoxelPos> columns)
    : tape_(tape), exact_(root + 1), ranges_(root + 1) {
    const auto is_flat = [&](NodeId id) { return (tape[id].axes & on_y) == 0; };
    std::vector<bool> used(root + 1);
    used[root] = true;
    for (const NodeId id : tape.needs(root)) {
        for (const NodeId arg : tape[id].args) used[arg] = used[arg] || !is_flat(id);
    }
    for (NodeId id = 0; id <= root; ++id) {
        if (used[id]) order_.push_back(id);
        if (used[id] && is_flat(id)) exact_[id] = sample_columns(tape, id, columns, 0, 1);
    }
}

Interval ColumnBounds::over(std::size_t column, std::int32_t low, std::int32_t high) {
    for (const NodeId id : order_) {
        const Node& node = tape_[id];
        const auto& [a, b, c] = node.args;
        ranges_[id] = !exact_[id].empty() ? Interval{exact_[id][column], exact_[id][column]}
                      : node.op == Op::y  ? Interval{low + 0.5, high + 0.5}
                      : node.op == Op::noise
                          ? Interval{tape_.noise_of(node).lowest(), 1}
                          : bound_op(node.op, ranges_[a], ranges_[b], ranges_[c]);
    }
    return ranges_.back();
}

}  // namespace karst
