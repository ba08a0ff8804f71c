// The main valleys, which run along the edges of the warped lattice. Each junction drains to its
// lowest neighbour, or else holds a lake. An edge that carries no such river rises to a pass, with
// a stream down each side.
#pragma once
#include "field/columns.hpp"
#include "field/region_cache.hpp"
#include "landform/drainage_settings.hpp"
#include "landform/land_grid.hpp"
#include "landform/lattice_warp.hpp"

namespace karst {

/// One edge, from the west or north. A node's receiver is its place here, or none at a junction.
using Valley = std::array<LandNode, massif_cells + 1>;

/// The settings' uplift and summit at each place.
[[nodiscard]] std::vector<glm::vec2> sample_uplift(const DrainageSettings& settings,
                                                   Columns& columns,
                                                   std::span<const glm::dvec2> positions);

/// Any thread may ask.
class Valleys {
public:
    /// Both must outlive this.
    Valleys(const DrainageSettings& settings, const LatticeWarp& warp);

    /// The edge from a junction eastwards (axis 0) or southwards (1). `columns` is on the settings'
    /// tape.
    [[nodiscard]] Valley valley(glm::ivec2 from, int axis, Columns& columns) const;

private:
    /// A catchment is counted up to this many junctions, so a margin of as many makes it exact.
    static constexpr int most_counted = 24;

    struct Junction {
        float level = 0, base = 0;
        glm::ivec2 outlet{};  ///< The step to the junction that it drains to, or 0.
        int catchment = 1;
        bool is_lake = false;
    };
    struct Junctions {
        static constexpr int shift = 4, side = 1 << shift;

        std::array<Junction, std::size_t{side} * side> all;
        [[nodiscard]] std::size_t bytes() const { return sizeof all; }
    };

    [[nodiscard]] Junctions find_junctions(RegionKey key) const;
    [[nodiscard]] Junction junction(glm::ivec2 at) const;
    [[nodiscard]] LandNode node_of(const Junction& junction) const;
    /// Each fills in the nodes between the two ends, and takes them in either order.
    void lay_river(Valley& nodes, std::uint64_t seed) const;
    void lay_pass(Valley& nodes, std::uint64_t seed) const;

    const DrainageSettings& settings_;
    const LatticeWarp& warp_;
    RegionCache<Junctions> junctions_;
};

}  // namespace karst
