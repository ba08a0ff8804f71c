#pragma once
#include <hwy/aligned_allocator.h>

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "field/tape.hpp"

namespace karst {

[[nodiscard]] constexpr bool ignores_y(const Node& node) { return (node.axes & on_y) == 0; }

/// The values of the nodes that ignore y, over one set of columns. Each is computed when first
/// asked for, and a factor of 0 or a settled condition spares the other arguments.
/// Owns working memory, so each thread needs its own.
class Plane {
public:
    using Axis = std::span<const double, noise_grid_edge>;

    /// `tape` must outlive this and not grow.
    explicit Plane(const Tape& tape);

    /// Every pair of the two, x fastest.
    void set_grid(Axis x, Axis z);
    /// The spans have one size, which is not 0.
    void set_points(std::span<const double> x, std::span<const double> z);
    /// Of the points, keeps these, with all that is known of them. They ascend, and there are some.
    void keep_points(std::span<const std::size_t> kept);
    /// Of a node's values: the columns, made up to whole batches with copies of the last.
    [[nodiscard]] int count() const { return count_; }

    [[nodiscard]] bool is_known(NodeId id) const { return states_[id].known; }
    /// Exact once the node is known.
    [[nodiscard]] Interval range(NodeId id) const { return states_[id].range; }
    /// Valid until the columns change.
    Operand values(NodeId id) {
        states_[id].is_spent_once_used = false;
        if (!is_known(id)) compute(id);
        return whole(id);
    }

    /// The nodes that `root` needs which depend on y, and their other arguments, in order.
    const std::vector<NodeId>& upright_order(NodeId root);

private:
    using Buffer = hwy::AlignedFreeUniquePtr<double[]>;
    using Line = std::array<double, noise_grid_edge>;

    struct State {
        Interval range{};
        NodeId source = 0;  ///< The node that holds its values; often itself.
        bool known = false;
        /// Just one node needs it, and may take over its buffer, which is then still in the cache.
        bool is_spent_once_used = false;
        /// It follows one axis of a grid, and `values` has just one for each place on that.
        bool is_line = false;
        Buffer values;
    };

    /// A node's range before anything is computed. Past a noise, that is mostly the same for any
    /// columns.
    struct First {
        Interval range{};
        bool has_moved = false;  ///< In the last restart.
    };

    void resize(int count);
    double* give_buffer(NodeId id);
    void take_buffer(NodeId id);
    void restart();
    /// Each is of a known node. The second needs one that follows one axis of a grid, at most.
    Operand whole(NodeId id) {
        const State& state = states_[id];
        if (state.range.is_point()) return {nullptr, state.range.low};
        if (states_[state.source].is_line) widen_line(state.source);
        return {states_[state.source].values.get(), state.range.low};
    }
    [[nodiscard]] Line line(NodeId id) const;
    void widen_line(NodeId id);
    /// From its arguments' ranges. Returns whether that leaves nothing to compute.
    bool bound(NodeId id);
    void compute(NodeId id);
    /// Returns an argument that must be known first, if there is one.
    std::optional<NodeId> try_to_compute(NodeId id);
    void run(NodeId id);

    const Tape& tape_;
    std::vector<State> states_;
    std::vector<First> firsts_;
    std::vector<NodeId> waiting_;  ///< Each for the next.
    std::unordered_map<NodeId, std::vector<NodeId>> orders_;
    std::vector<Buffer> spare_;  ///< The latest used is last.
    int count_ = 0, capacity_ = 0;
    bool is_grid_ = false;
};

}  // namespace karst
