#pragma once
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "field/plane.hpp"
#include "voxel/coords.hpp"

namespace karst {

/// How much of a region passes a test.
enum class Coverage : std::uint8_t { none, some, all };

/// Where the samples lie: sample `i` of each axis is at `i * step + offset` metres.
struct Lattice {
    double step = 1, offset = 0.5;

    [[nodiscard]] constexpr double metres(double index) const { return index * step + offset; }
};

/// Samples a tape over a tile of 32 × 32 columns: at voxels' centres, or on a coarser lattice,
/// whose samples then stand for the voxels in all that follows.
///
/// What ignores y is computed once for the tile, and what ignores x and z once for each layer.
/// Bounds then prove nodes constant, or equal to one argument, and only what is left is sampled.
/// Owns working memory, so each thread needs its own.
class Evaluator {
public:
    /// `tape` must outlive this and not grow.
    explicit Evaluator(const Tape& tape, Lattice lattice = {});

    /// Moves to the tile whose lowest column is (x, z). Staying put keeps what is computed.
    void set_tile(std::int32_t x, std::int32_t z);

    /// Holds the node's value at every voxel of the box. Samples nothing and needs no tile.
    [[nodiscard]] Interval bounds(NodeId root, const VoxelBox& box);
    /// The same over the tile, from layer `low` to `high`. It is far tighter, as it computes what
    /// ignores y.
    [[nodiscard]] Interval tile_bounds(NodeId root, std::int32_t low, std::int32_t high);
    /// Of a node that ignores y, over the tile.
    [[nodiscard]] Operand flat_values(NodeId root) { return plane_.values(root); }

    /// Sets a bit for each voxel, from layer `y` up, where the node exceeds 0. A word is a row
    /// along x, and 32 make a layer. `some` promises nothing; the other answers are certain.
    Coverage test(NodeId root, std::int32_t y, std::span<std::uint32_t> rows);

    /// The values themselves, from layer `y` up: x fastest, then z, then y.
    void sample(NodeId root, std::int32_t y, std::span<double> out);

    /// Operations run for single voxels so far: the work that hoisting and pruning left.
    [[nodiscard]] std::uint64_t voxel_operations() const { return voxel_operations_; }

private:
    static constexpr int slab_layers = 8;  ///< Sampled at once, and the least that is pruned.
    static constexpr int strip = 256;      ///< Voxels of a slab that stay in the first cache.

    struct State {
        Interval range{};
        NodeId source = 0;  ///< The node that this one equals here; often itself.
        bool live = false;
        bool hoisted = false;        ///< `range` is exact for the tile or the layers.
        std::vector<double> values;  ///< One for each layer, of a node that depends on y alone.
        int strip_index = 0;
        int grid_index = -1;  ///< Of a noise sampled for the whole slab.
        NodeId last_use = 0;
    };

    void bound(const std::vector<NodeId>& order, std::int32_t low, std::int32_t high);
    void mark_live(const std::vector<NodeId>& order);
    bool hoist(const std::vector<NodeId>& order, std::int32_t low, std::int32_t high);
    void run_grid_noise(const Node& node, int layers, float* out);
    void schedule(NodeId root, int layers);
    [[nodiscard]] Operand operand(NodeId id, int layer, int column);
    /// Calls `use(first voxel, values)` for each strip of a prepared slab.
    template <class Use>
    void run_slab(NodeId root, int layers, Use use);

    const Tape& tape_;
    Lattice lattice_;
    Plane plane_;
    std::vector<State> states_;
    std::unordered_map<NodeId, std::vector<NodeId>> orders_;  ///< Each root's nodes, in order.
    std::vector<Interval> box_ranges_;
    std::optional<std::pair<std::int32_t, std::int32_t>> tile_;
    std::vector<NodeId> steps_;  ///< What the slab runs for each voxel.
    std::vector<double> strips_;
    std::vector<float> grids_;
    std::uint64_t voxel_operations_ = 0;
};

}  // namespace karst
