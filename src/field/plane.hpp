#pragma once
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
    explicit Plane(const Tape& tape) : tape_(tape), states_(tape.size()) {}

    /// Every pair of the two, x fastest.
    void set_grid(Axis x, Axis z);
    /// The spans have one size, which is not 0.
    void set_points(std::span<const double> x, std::span<const double> z);
    /// Of a node's values: the columns, made up to whole batches with copies of the last.
    [[nodiscard]] int count() const { return count_; }

    [[nodiscard]] bool is_known(NodeId id) const { return states_[id].known; }
    /// Exact once the node is known.
    [[nodiscard]] Interval range(NodeId id) const { return states_[id].range; }
    Operand values(NodeId id) {
        if (!is_known(id)) compute(id);
        const State& state = states_[id];
        return {state.range.is_point() ? nullptr : states_[state.source].values.data(),
                state.range.low};
    }

    /// The nodes that `root` needs which depend on y, and their other arguments, in order.
    const std::vector<NodeId>& upright_order(NodeId root);

private:
    struct State {
        Interval range{};
        NodeId source = 0;  ///< The node that holds its values; often itself.
        bool known = false;
        std::vector<double> values;
    };

    /// A node's range before anything is computed. Past a noise, that is mostly the same for any
    /// columns.
    struct First {
        Interval range{};
        bool has_moved = false;  ///< In the last restart.
    };

    void restart();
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
    int count_ = 0;
    bool is_grid_ = false;
};

}  // namespace karst
