// The routes of a massif's caves. Streams sink where the rock lets them, and take the cheapest way
// under the land to a spring, which is cheaper along the two sets of joints. Above the water table
// they follow a bed gently down, and drop from bed to bed in shafts. At it they run nearly level.
#pragma once
#include "landform/streams.hpp"
#include "voxel/space.hpp"

namespace karst {

/// A station of an active conduit. Its heights are as the beds have mapped them.
struct ConduitPoint {
    Vec3 position;    ///< On the water's surface.
    double table;     ///< The water table's height there.
    double headroom;  ///< Metres from the water up to the lowest land nearby.
    double flow;      ///< The catchment of the sinks above it, in square metres.
    int next;         ///< Downstream, and always later in the list. A spring has none.
    bool is_sink;
};

struct Conduits {
    std::vector<ConduitPoint> points;

    /// The last leg of each, which is open to the sky in a pocket valley; and the rest, as
    /// buried ones.
    std::vector<Reach> reaches;
    std::array<glm::dvec2, 2> joints;  ///< Unit directions.
};

/// Gives the inner nodes their flow, less what sinks and with what rises again, and hollows out a
/// doline at each sink. Only a grid of full detail has caves.
[[nodiscard]] Conduits route_water(LandGrid& grid, const DrainageSettings& settings,
                                   std::uint64_t seed, Columns& columns);

/// The lowest land at an inner node and its neighbours, as mapped.
[[nodiscard]] double lowest_near(const LandGrid& grid, int node, const Beds& beds);

}  // namespace karst
