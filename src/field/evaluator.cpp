#include "field/evaluator.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "field/bounds.hpp"

namespace karst {
namespace {

static_assert(noise_grid_edge == chunk_edge && op_batch == chunk_edge);

bool by_column(const Node& node) { return (node.axes & on_y) == 0; }
bool by_layer(const Node& node) { return node.axes == on_y; }
bool by_voxel(const Node& node) { return !by_column(node) && !by_layer(node); }

std::span<const NodeId> arguments(const Node& node) {
    return std::span(node.args).first(static_cast<std::size_t>(argument_count(node.op)));
}

}  // namespace

Evaluator::Evaluator(const Tape& tape) : tape_(tape), states_(tape.size()) {}

void Evaluator::set_tile(std::int32_t x, std::int32_t z) {
    if (x == tile_x_ && z == tile_z_) return;
    tile_x_ = x;
    tile_z_ = z;
    for (State& state : states_) state.hoisted = false;
}

const std::vector<NodeId>& Evaluator::order_of(NodeId root) {
    std::vector<NodeId>& order = orders_[root];
    if (order.empty()) order = tape_.needs(root);
    return order;
}

void Evaluator::bound(const std::vector<NodeId>& order, const VoxelBox& box, bool use_hoisted) {
    for (const NodeId id : order) {
        const Node& node = tape_[id];
        State& state = states_[id];
        state.source = id;
        state.live = false;
        if (use_hoisted && state.hoisted) continue;
        state.hoisted = false;
        if (node.op == Op::constant) {
            state.range = {node.value, node.value};
        } else if (node.op == Op::noise) {
            state.range = {tape_.noise_of(node).lowest(), 1};
        } else if (argument_count(node.op) == 0) {
            const int axis = static_cast<int>(id - Tape::x);
            state.range = {box.min[axis] + 0.5, box.max[axis] + 0.5};
        } else {
            const Interval a = states_[node.args[0]].range, b = states_[node.args[1]].range;
            state.range = bound_op(node.op, a, b, states_[node.args[2]].range);
            if (const auto same = deciding_argument(node.op, a, b))
                state.source = states_[node.args[*same]].source;
        }
    }
}

Interval Evaluator::bounds(NodeId root, const VoxelBox& box) {
    bound(order_of(root), box, false);
    return states_[root].range;
}

/// Leaves `live` on the nodes that must still be computed.
void Evaluator::mark_live(const std::vector<NodeId>& order) {
    const auto need = [&](NodeId id) {
        State& source = states_[states_[id].source];
        if (!states_[id].range.is_point() && !source.hoisted) source.live = true;
    };
    need(order.back());
    for (auto id = order.rbegin(); id != order.rend(); ++id) {
        if (states_[*id].live) std::ranges::for_each(arguments(tape_[*id]), need);
    }
}

/// Computes the live nodes that vary only by column or only by layer. Returns whether any did.
bool Evaluator::hoist(const std::vector<NodeId>& order, const VoxelBox& box) {
    bool any = false;
    for (const NodeId id : order) {
        const Node& node = tape_[id];
        State& state = states_[id];
        if (!state.live || by_voxel(node)) continue;
        const int count = by_layer(node) ? chunk_edge : chunk_area;
        state.values.resize(count);
        double* out = state.values.data();
        if (node.op == Op::x) {
            for (int i = 0; i < count; ++i) out[i] = box.min.x + (i & (chunk_edge - 1)) + 0.5;
        } else if (node.op == Op::z) {
            for (int i = 0; i < count; ++i) out[i] = box.min.z + (i >> chunk_shift) + 0.5;
        } else if (node.op == Op::y) {
            for (int i = 0; i < count; ++i) out[i] = std::min(box.min.y + i, box.max.y) + 0.5;
        } else if (by_column(node) && is_grid_noise(node)) {
            std::array<float, chunk_area> samples;
            run_grid_noise(node, 1, samples.data());
            widen(samples.data(), out, count);
        } else {
            const auto whole = [&](NodeId arg) {
                const State& s = states_[arg];
                return s.range.is_point() ? Operand{nullptr, s.range.low}
                                          : Operand{states_[s.source].values.data()};
            };
            tape_.run(node, {whole(node.args[0]), whole(node.args[1]), whole(node.args[2])}, out,
                      count);
        }
        state.range = range_of(out, count);
        state.hoisted = any = true;
    }
    return any;
}

Interval Evaluator::prepare(NodeId root, std::int32_t y, int layers) {
    const std::vector<NodeId>& order = order_of(root);
    for (const NodeId id : order) {
        if (by_layer(tape_[id])) states_[id].hoisted = false;
    }
    const VoxelPos low{tile_x_, y, tile_z_};
    const VoxelBox box{low, low.moved(chunk_edge - 1, layers - 1, chunk_edge - 1)};
    do {
        bound(order, box, true);
        mark_live(order);
    } while (hoist(order, box));
    return states_[root].range;
}

/// Whether each argument follows its own axis alone, so that the samples form a grid.
bool Evaluator::is_grid_noise(const Node& node) const {
    const auto only = [&](int arg, int axis) { return (tape_[node.args[arg]].axes & ~axis) == 0; };
    return node.op == Op::noise && only(0, on_x) && only(1, on_y) && only(2, on_z);
}

void Evaluator::run_grid_noise(const Node& node, int layers, float* out) const {
    std::array<std::array<double, chunk_edge>, 3> along{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const State& arg = states_[node.args[axis]];
        for (std::size_t i = 0; i < chunk_edge; ++i) {
            along[axis][i] = arg.range.is_point()
                                 ? arg.range.low
                                 : states_[arg.source].values[axis == 2 ? i * chunk_edge : i];
        }
    }
    sample_grid(tape_.noise_of(node), {along[0], std::span(along[1]).first(layers), along[2]},
                {out, static_cast<std::size_t>(layers) * chunk_area});
}

/// Lists the live nodes, gives each a strip that is free by then, and samples the grid noises.
void Evaluator::schedule(NodeId root, int layers) {
    steps_.clear();
    for (const NodeId id : order_of(root)) {
        if (!states_[id].live) continue;
        steps_.push_back(id);
        for (const NodeId arg : arguments(tape_[id])) states_[states_[arg].source].last_use = id;
    }
    std::vector<int> unused;
    std::size_t strips = 0, grids = 0;
    const std::size_t slab = static_cast<std::size_t>(layers) * chunk_area;
    for (const NodeId id : steps_) {
        const Node& node = tape_[id];
        for (const NodeId arg : arguments(node)) {
            State& source = states_[states_[arg].source];
            if (!source.live || source.last_use != id) continue;
            unused.push_back(source.strip_index);
            source.last_use = 0;
        }
        if (unused.empty()) unused.push_back(static_cast<int>(strips++));
        State& state = states_[id];
        state.strip_index = unused.back();
        unused.pop_back();
        state.grid_index = is_grid_noise(node) ? static_cast<int>(grids++) : -1;
        if (state.grid_index < 0) continue;
        if (grids_.size() < grids * slab) grids_.resize(grids * slab);
        run_grid_noise(node, layers, &grids_[(grids - 1) * slab]);
    }
    if (strips_.size() < strips * strip) strips_.resize(strips * strip);
    voxel_operations_ += steps_.size() * slab;
}

Operand Evaluator::operand(NodeId id, int layer, int column) {
    if (states_[id].range.is_point()) return {nullptr, states_[id].range.low};
    const NodeId source = states_[id].source;
    const State& state = states_[source];
    if (by_layer(tape_[source])) return {nullptr, state.values[layer]};
    if (by_column(tape_[source])) return {&state.values[column]};
    return {&strips_[static_cast<std::size_t>(state.strip_index) * strip]};
}

template <class Use>
void Evaluator::run_slab(NodeId root, int layers, Use use) {
    schedule(root, layers);
    const int voxels = layers * chunk_area;
    for (int first = 0; first < voxels; first += strip) {
        const auto at = [&](NodeId id) {
            return operand(id, first / chunk_area, first % chunk_area);
        };
        for (const NodeId id : steps_) {
            const Node& node = tape_[id];
            const State& state = states_[id];
            double* out = &strips_[static_cast<std::size_t>(state.strip_index) * strip];
            if (state.grid_index >= 0) {
                widen(&grids_[static_cast<std::size_t>(state.grid_index) * voxels + first], out,
                      strip);
            } else {
                tape_.run(node, {at(node.args[0]), at(node.args[1]), at(node.args[2])}, out, strip);
            }
        }
        use(first, at(root));
    }
}

Coverage Evaluator::test(NodeId root, std::int32_t y, std::span<std::uint32_t> rows) {
    const int layers = static_cast<int>(rows.size() / chunk_edge);
    KARST_ASSERT(layers > 0 && rows.size() % chunk_edge == 0);
    if (layers <= chunk_edge) {
        const Interval range = prepare(root, y, layers);
        if (range.low > 0 || range.high <= 0) {
            std::ranges::fill(rows, range.low > 0 ? ~0U : 0U);
            return range.low > 0 ? Coverage::all : Coverage::none;
        }
    }
    if (layers > slab_layers) {
        const int lower = (layers / 2 + slab_layers - 1) / slab_layers * slab_layers;
        const std::size_t split = static_cast<std::size_t>(lower) * chunk_edge;
        const Coverage below = test(root, y, rows.first(split));
        return below == test(root, y + lower, rows.subspan(split)) ? below : Coverage::some;
    }
    run_slab(root, layers, [&](int first, Operand values) {
        mark_positive(values, &rows[first / chunk_edge], strip);
    });
    return Coverage::some;
}

void Evaluator::sample(NodeId root, std::int32_t y, std::span<double> out) {
    KARST_ASSERT(out.size() % chunk_area == 0);
    while (!out.empty()) {
        const int layers = std::min(static_cast<int>(out.size() / chunk_area), slab_layers);
        prepare(root, y, layers);
        run_slab(root, layers, [&](int first, Operand values) {
            for (int i = 0; i < strip; ++i) out[first + i] = values[i];
        });
        y += layers;
        out = out.subspan(static_cast<std::size_t>(layers) * chunk_area);
    }
}

}  // namespace karst
