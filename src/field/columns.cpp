#include "field/columns.hpp"

#include <algorithm>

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

}  // namespace karst
