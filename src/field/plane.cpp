#include "field/plane.hpp"

#include <algorithm>

#include "field/bounds.hpp"

namespace karst {

void Plane::set_grid(Axis x, Axis z) {
    is_grid_ = true;
    count_ = noise_grid_area;
    std::vector<double>&xs = states_[Tape::x].values, &zs = states_[Tape::z].values;
    xs.resize(count_);
    zs.resize(count_);
    for (std::size_t row = 0; row < z.size(); ++row) {
        std::ranges::copy(x, &xs[row * x.size()]);
        std::fill_n(&zs[row * x.size()], x.size(), z[row]);
    }
    restart();
}

void Plane::set_points(std::span<const double> x, std::span<const double> z) {
    is_grid_ = false;
    count_ = (static_cast<int>(x.size()) + op_batch - 1) / op_batch * op_batch;
    for (const auto& [id, given] : {std::pair{Tape::x, x}, {Tape::z, z}}) {
        states_[id].values.assign(given.begin(), given.end());
        states_[id].values.resize(count_, given.back());
    }
    restart();
}

void Plane::restart() {
    const bool is_first = firsts_.empty();
    firsts_.resize(states_.size());
    for (NodeId id = 0; id < states_.size(); ++id) {
        const Node& node = tape_[id];
        State& state = states_[id];
        state.source = id;
        if (!ignores_y(node)) continue;
        First& first = firsts_[id];
        const auto& [a, b, c] = node.args;
        if (argument_count(node.op) == 0) {
            first = {node.op == Op::constant ? Interval{node.value, node.value}
                                             : range_of(state.values.data(), count_),
                     is_first || node.op != Op::constant};
        } else if (firsts_[a].has_moved || firsts_[b].has_moved || firsts_[c].has_moved) {
            const Interval range =
                tape_.bound(node, firsts_[a].range, firsts_[b].range, firsts_[c].range);
            first = {range,
                     is_first || range.low != first.range.low || range.high != first.range.high};
        } else {
            first.has_moved = false;
        }
        state.range = first.range;
        state.known = argument_count(node.op) == 0 || first.range.is_point();
    }
}

bool Plane::bound(NodeId id) {
    const Node& node = tape_[id];
    const auto& [a, b, c] = node.args;
    states_[id].range = tape_.bound(node, range(a), range(b), range(c));
    return range(id).is_point();
}

void Plane::compute(NodeId id) {
    // Not by recursion: a chain may be thousands long, and some threads have little stack.
    for (waiting_ = {id}; !waiting_.empty();) {
        if (const std::optional<NodeId> first = try_to_compute(waiting_.back())) {
            waiting_.push_back(*first);
        } else {
            states_[waiting_.back()].known = true;
            waiting_.pop_back();
        }
    }
}

std::optional<NodeId> Plane::try_to_compute(NodeId id) {
    const Node& node = tape_[id];
    State& state = states_[id];
    std::array<NodeId, 3> turns = node.args;
    // A factor that cannot be negative is most likely a weight, which is 0 over wide areas.
    if (node.op == Op::mul && range(turns[0]).low != 0 && range(turns[1]).low == 0)
        std::swap(turns[0], turns[1]);
    if (!is_known(turns[0])) return turns[0];
    if (bound(id)) return std::nullopt;
    if (const auto same = deciding_argument(node.op, range(node.args[0]), range(node.args[1]))) {
        const NodeId equal = node.args[*same];
        if (!is_known(equal)) return equal;
        state.range = range(equal);
        state.source = states_[equal].source;
        return std::nullopt;
    }
    for (const NodeId arg : turns) {
        if (!is_known(arg)) return arg;
    }
    run(id);
    return std::nullopt;
}

void Plane::run(NodeId id) {
    const Node& node = tape_[id];
    State& state = states_[id];
    state.values.resize(count_);
    const std::array args = {values(node.args[0]), values(node.args[1]), values(node.args[2])};
    if (is_grid_ && tape_.is_grid_noise(node)) {
        std::array<double, noise_grid_edge> x, z;
        for (int i = 0; i < noise_grid_edge; ++i) {
            x[i] = args[0][i];
            z[i] = args[2][i * noise_grid_edge];
        }
        std::array<float, noise_grid_area> samples;
        sample_grid(tape_.noise_of(node), {x, {&args[1].constant, 1}, z}, samples);
        widen(samples.data(), state.values.data(), count_);
    } else {
        tape_.run(node, args, state.values.data(), count_);
    }
    state.range = range_of(state.values.data(), count_);
}

const std::vector<NodeId>& Plane::upright_order(NodeId root) {
    std::vector<NodeId>& order = orders_[root];
    if (!order.empty()) return order;
    std::vector<bool> used(root + 1);
    used[root] = true;
    for (NodeId id = root; id > 0; --id) {
        if (!used[id] || ignores_y(tape_[id])) continue;
        for (const NodeId arg : tape_[id].args) used[arg] = true;
    }
    for (NodeId id = 0; id <= root; ++id) {
        if (used[id]) order.push_back(id);
    }
    return order;
}

}  // namespace karst
