#include "field/plane.hpp"

#include <algorithm>

#include "field/bounds.hpp"

namespace karst {

namespace {

/// Whether one argument's values may settle the result, or show which other is needed.
bool may_spare_argument(Op op) { return op == Op::mul || (op >= Op::min && op <= Op::select); }

}  // namespace

Plane::Plane(const Tape& tape) : tape_(tape), states_(tape.size()) {
    std::vector<int> uses(tape.size());
    for (NodeId id = 0; id < tape.size(); ++id) {
        for (const NodeId arg : tape[id].args) ++uses[arg];
    }
    for (NodeId id = Tape::z + 1; id < tape.size(); ++id)
        states_[id].is_spent_once_used = uses[id] == 1;
}

void Plane::resize(int count) {
    for (NodeId id = 0; id < states_.size(); ++id) take_buffer(id);
    if (count > capacity_) spare_.clear();
    count_ = count;
    capacity_ = std::max(capacity_, count);
}

double* Plane::give_buffer(NodeId id) {
    if (spare_.empty()) spare_.push_back(hwy::AllocateAligned<double>(capacity_));
    states_[id].values = std::move(spare_.back());
    states_[id].is_line = false;
    spare_.pop_back();
    if (!states_[id].values) throw std::bad_alloc();
    return states_[id].values.get();
}

void Plane::take_buffer(NodeId id) {
    if (!states_[id].values) return;
    spare_.push_back(std::move(states_[id].values));
    states_[id].known = false;
}

void Plane::set_grid(Axis x, Axis z) {
    is_grid_ = true;
    resize(noise_grid_area);
    for (const auto& [id, given] : {std::pair{Tape::x, x}, {Tape::z, z}}) {
        std::ranges::copy(given, give_buffer(id));
        states_[id].is_line = true;
    }
    restart();
}

void Plane::set_points(std::span<const double> x, std::span<const double> z) {
    is_grid_ = false;
    resize(whole_batches(x.size()));
    for (const auto& [id, given] : {std::pair{Tape::x, x}, {Tape::z, z}}) {
        double* values = give_buffer(id);
        std::fill(std::ranges::copy(given, values).out, values + count_, given.back());
    }
    restart();
}

void Plane::keep_points(std::span<const std::size_t> kept) {
    count_ = whole_batches(kept.size());
    for (State& state : states_) {
        if (!state.known || state.range.is_point()) continue;
        if (double* values = state.values.get()) {
            for (std::size_t i = 0; i < kept.size(); ++i) values[i] = values[kept[i]];
            std::fill(values + kept.size(), values + count_, values[kept.size() - 1]);
            state.range = range_of(values, count_);
        } else {
            state.range = range(state.source);
        }
    }
}

Plane::Line Plane::line(NodeId id) const {
    const NodeId source = states_[id].source;
    const State& state = states_[source];
    const int step = state.is_line || tape_[source].axes == on_x ? 1 : noise_grid_edge;
    Line values;
    if (range(id).is_point()) {
        values.fill(range(id).low);
    } else {
        for (int i = 0; i < noise_grid_edge; ++i) values[i] = state.values.get()[i * step];
    }
    return values;
}

void Plane::widen_line(NodeId id) {
    const Line along = line(id);
    double* row = states_[id].values.get();
    for (int z = 0; z < noise_grid_edge; ++z, row += noise_grid_edge)
        tape_[id].axes == on_x ? std::ranges::copy(along, row).out
                               : std::fill_n(row, noise_grid_edge, along[z]);
    states_[id].is_line = false;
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
            first = {node.op == Op::constant
                         ? Interval{node.value, node.value}
                         : range_of(state.values.get(), is_grid_ ? noise_grid_edge : count_),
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
    for (const NodeId arg : std::span(turns).first(may_spare_argument(node.op) ? 1 : 3)) {
        if (!is_known(arg)) return arg;
    }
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
    const auto& [a, b, c] = node.args;
    State& state = states_[id];
    if (is_grid_ && (node.axes == on_x || node.axes == on_z)) {
        const std::array lines = {line(a), line(b), line(c)};
        tape_.run(node, {{{lines[0].data()}, {lines[1].data()}, {lines[2].data()}}},
                  give_buffer(id), noise_grid_edge);
        state.is_line = true;
    } else if (is_grid_ && tape_.is_grid_noise(node)) {
        const Line x = line(a), z = line(c);
        const double y = range(b).low;
        std::array<float, noise_grid_area> samples;
        sample_grid(tape_.noise_of(node), {x, {&y, 1}, z}, samples);
        widen(samples.data(), give_buffer(id), count_);
    } else {
        tape_.run(node, {whole(a), whole(b), whole(c)}, give_buffer(id), count_);
    }
    state.range = range_of(state.values.get(), state.is_line ? noise_grid_edge : count_);
    for (const NodeId arg : node.args) {
        if (states_[arg].is_spent_once_used) take_buffer(arg);
    }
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
