#include "field/tape.hpp"

#include <algorithm>
#include <cmath>

namespace karst {

Tape::Tape() {
    constant(0);
    intern({.op = Op::x, .axes = on_x});
    intern({.op = Op::y, .axes = on_y});
    intern({.op = Op::z, .axes = on_z});
}

NodeId Tape::constant(double value) {
    return intern({.value = std::clamp(value, -largest_value, largest_value)});
}

NodeId Tape::apply(Op op, NodeId a, NodeId b, NodeId c) {
    const auto is_constant = [&](NodeId id) { return nodes_[id].op == Op::constant; };
    if (is_constant(a) && is_constant(b) && is_constant(c)) {
        return constant(fold_op(op, nodes_[a].value, nodes_[b].value, nodes_[c].value));
    }
    if (op == Op::select && is_constant(a)) return a == zero ? c : b;
    if (op == Op::mul && a == b) return intern({.op = Op::square, .args = {a}});
    const bool commutes =
        op == Op::add || op == Op::mul || op == Op::min || op == Op::max || op == Op::equal;
    if (commutes && b < a) std::swap(a, b);
    return intern({.op = op, .args = {a, b, c}});
}

NodeId Tape::noise(const Noise& noise, NodeId at_x, NodeId at_y, NodeId at_z) {
    if ((nodes_[at_x].axes | nodes_[at_y].axes | nodes_[at_z].axes) == 0) {
        float value = 0;
        sample_points(noise, {&nodes_[at_x].value, 1}, {&nodes_[at_y].value, 1},
                      {&nodes_[at_z].value, 1}, {&value, 1});
        return constant(value);
    }
    const auto index =
        static_cast<std::uint32_t>(std::ranges::find(noises_, noise) - noises_.begin());
    if (index == noises_.size()) noises_.push_back(noise);
    return intern({.op = Op::noise, .args = {at_x, at_y, at_z}, .which = index});
}

NodeId Tape::look_up(const std::shared_ptr<const Table>& table, NodeId at_x, NodeId at_y,
                     NodeId at_z) {
    if ((nodes_[at_x].axes | nodes_[at_y].axes | nodes_[at_z].axes) == 0) {
        std::array<double, op_batch> values{};
        const auto fixed = [&](NodeId id) { return Operand{nullptr, nodes_[id].value}; };
        table->sample({fixed(at_x), fixed(at_y), fixed(at_z)}, values.data(), op_batch);
        return constant(values[0]);
    }
    const auto index =
        static_cast<std::uint32_t>(std::ranges::find(tables_, table) - tables_.begin());
    if (index == tables_.size()) tables_.push_back(table);
    return intern({.op = Op::table, .args = {at_x, at_y, at_z}, .which = index});
}

NodeId Tape::substitute(NodeId root, NodeId axis, NodeId other) {
    std::array<NodeId, 3> to = {x, y, z};
    to[axis - x] = other;
    return moved(root, to);
}

NodeId Tape::moved(NodeId root, const std::array<NodeId, 3>& to) {
    const int changed = (to[0] != x ? on_x : 0) | (to[1] != y ? on_y : 0) | (to[2] != z ? on_z : 0);
    std::vector<NodeId> twins(root + 1);
    for (const NodeId id : needs(root)) {
        const Node node = nodes_[id];
        const NodeId a = twins[node.args[0]], b = twins[node.args[1]], c = twins[node.args[2]];
        twins[id] = id >= x && id <= z           ? to[id - x]
                    : (node.axes & changed) == 0 ? id
                    : node.op == Op::noise       ? noise(Noise(noise_of(node)), a, b, c)
                    : node.op == Op::table       ? look_up(tables_[node.which], a, b, c)
                                                 : apply(node.op, a, b, c);
    }
    return twins[root];
}

Tape Tape::with_coarse_tables(double step) const {
    Tape coarse = *this;
    for (std::shared_ptr<const Table>& table : coarse.tables_) {
        if (std::shared_ptr<const Table> cheaper = table->coarsened(step))
            table = std::move(cheaper);
    }
    return coarse;
}

Tape Tape::coarsened(double step) const {
    Tape coarse = with_coarse_tables(step);
    // How fast each node's steady part changes, a metre. What warps it is taken to be gentle.
    std::vector<double> rates(size());
    for (NodeId id = 0; id < size(); ++id) {
        const Node& node = nodes_[id];
        const auto& [a, b, c] = node.args;
        const auto factor = [&](NodeId arg) { return std::abs(nodes_[arg].value); };
        if (id >= x && id <= z) rates[id] = 1;
        if (node.op == Op::add || node.op == Op::sub) rates[id] = std::max(rates[a], rates[b]);
        if (node.op == Op::mul) rates[id] = rates[a] * factor(b) + rates[b] * factor(a);
        if (node.op == Op::div && factor(b) > 0) rates[id] = rates[a] / factor(b);
        if (node.op != Op::noise) continue;
        Noise thinned = noise_of(node);
        double features = std::min(rates[a], rates[c]) * step;
        for (int octave = 1; octave < thinned.octaves; ++octave)
            thinned.skipped += (features *= thinned.lacunarity) > 1 ? 1 : 0;
        coarse.nodes_[id].which = static_cast<std::uint32_t>(coarse.noises_.size());
        coarse.noises_.push_back(thinned);
    }
    return coarse;
}

bool Tape::is_grid_noise(const Node& node) const {
    const auto only = [&](int arg, int axis) { return (nodes_[node.args[arg]].axes & ~axis) == 0; };
    return node.op == Op::noise && only(0, on_x) && only(1, on_y) && only(2, on_z);
}

std::vector<NodeId> Tape::needs(NodeId root) const {
    std::vector<bool> needed(root + 1);
    needed[root] = true;
    std::vector<NodeId> order;
    for (NodeId id = root; id > 0; --id) {
        if (!needed[id]) continue;
        order.push_back(id);
        for (const NodeId arg : nodes_[id].args) needed[arg] = true;
    }
    order.push_back(zero);
    std::ranges::reverse(order);
    return order;
}

void Tape::run(const Node& node, const std::array<Operand, 3>& args, double* out, int count) const {
    if (node.op == Op::table) return table_of(node).sample(args, out, count);
    if (node.op != Op::noise) return run_op(node.op, args[0], args[1], args[2], out, count);
    for (; count > noise_grid_area; count -= noise_grid_area) {
        const int first = count - noise_grid_area;
        run(node, {args[0].from(first), args[1].from(first), args[2].from(first)}, out + first,
            noise_grid_area);
    }
    std::array<std::array<double, noise_grid_area>, 3> spare;
    std::array<std::span<const double>, 3> at;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double* values = args[axis].values;
        if (values == nullptr) std::fill_n(spare[axis].begin(), count, args[axis].constant);
        at[axis] = {values != nullptr ? values : spare[axis].data(),
                    static_cast<std::size_t>(count)};
    }
    std::array<float, noise_grid_area> samples;
    sample_points(noise_of(node), at[0], at[1], at[2], std::span(samples).first(count));
    widen(samples.data(), out, count);
}

NodeId Tape::intern(Node node) {
    const auto [entry, is_new] = known_.try_emplace({node.op, node.args, node.value, node.which},
                                                    static_cast<NodeId>(nodes_.size()));
    if (is_new) {
        for (int i = 0; i < argument_count(node.op); ++i) node.axes |= nodes_[node.args[i]].axes;
        nodes_.push_back(node);
    }
    return entry->second;
}

}  // namespace karst
