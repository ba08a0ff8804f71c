#include "field/columns.hpp"

namespace karst {

void Columns::set(std::span<const double> x, std::span<const double> z) {
    size_ = x.size();
    if (size_ > 0) plane_.set_points(x, z);
}

void Columns::set(std::span<const VoxelPos> voxels) {
    std::vector<double> x, z;
    for (const VoxelPos p : voxels) {
        x.push_back(p.x + 0.5);
        z.push_back(p.z + 0.5);
    }
    set(x, z);
}

void Columns::keep(std::span<const std::size_t> kept) {
    size_ = kept.size();
    if (size_ > 0) plane_.keep_points(kept);
}

template <class Flat>
Operand Columns::run(NodeId root, int count, Flat flat) {
    const auto operand = [&](NodeId id) {
        return ignores_y(tape_[id]) ? flat(id) : Operand{values_[id].data()};
    };
    for (const NodeId id : plane_.upright_order(root)) {
        const Node& node = tape_[id];
        if (ignores_y(node) || node.op == Op::y) continue;
        if (std::ssize(values_[id]) < count) values_[id].resize(count);
        tape_.run(node, {operand(node.args[0]), operand(node.args[1]), operand(node.args[2])},
                  values_[id].data(), count);
    }
    return operand(root);
}

std::vector<double> Columns::at(NodeId root, std::span<const double> y) {
    std::vector<double> out(size_);
    if (size_ == 0) return out;
    values_[Tape::y].assign(y.begin(), y.end());
    values_[Tape::y].resize(plane_.count(), y.back());
    const Operand result = run(root, plane_.count(), [&](NodeId id) { return plane_.values(id); });
    for (std::size_t i = 0; i < size_; ++i) out[i] = result[static_cast<int>(i)];
    return out;
}

Operand Columns::up(NodeId root, std::size_t column, std::int32_t y, int height) {
    const int count = whole_batches(height);
    values_[Tape::y].resize(count);
    for (int i = 0; i < count; ++i) values_[Tape::y][i] = y + 0.5 + i;
    return run(root, count, [&](NodeId id) {
        return Operand{nullptr, plane_.values(id)[static_cast<int>(column)]};
    });
}

Interval Columns::over(NodeId root, std::optional<std::size_t> column, std::int32_t low,
                       std::int32_t high) {
    for (const NodeId id : plane_.upright_order(root)) {
        const Node& node = tape_[id];
        const auto& [a, b, c] = node.args;
        if (ignores_y(node)) {
            const double value = plane_.values(id)[static_cast<int>(column.value_or(0))];
            ranges_[id] = column ? Interval{value, value} : plane_.range(id);
        } else {
            ranges_[id] = node.op == Op::y ? Interval{low + 0.5, high + 0.5}
                                           : tape_.bound(node, ranges_[a], ranges_[b], ranges_[c]);
        }
    }
    return ranges_[root];
}

bool holds_at(const Tape& tape, NodeId root, VoxelPos p) {
    Columns columns(tape);
    columns.set({&p, 1});
    return columns.up(root, 0, p.y, 1)[0] > 0;
}

}  // namespace karst
