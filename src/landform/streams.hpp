// The water on an eroded massif.
#pragma once
#include "landform/erosion.hpp"

namespace karst {

/// A straight piece of a stream or a lake: all within `half_width` of a line.
struct Reach {
    glm::dvec2 from, to;  ///< It runs from the one to the other.
    double level, drop;   ///< The plain height of its surface at `from`, and how far that falls.
    float half_width;
    float depth;  ///< Metres, in its middle.
    float slope;
    bool is_still;   ///< A lake or a pool.
    float base = 0;  ///< Its node's.
    /// A cave's stream. It is not there to see, and only keeps the ground round
    /// it.
    bool is_buried = false;
    double inverse_square = 1 / (glm::dot(to - from, to - from) + 1e-9);  ///< Of its length.
};

/// Gives the inner nodes their water levels, floods the valleys that lead to lakes, and digs tarns.
void lay_water(LandGrid& grid, const DrainageSettings& settings, std::uint64_t seed);

/// Once the inner nodes have their flow. Makes no stream larger than the one that it joins, and
/// measures each node's rise and distance from the water.
void measure_from_streams(LandGrid& grid, const DrainageSettings& settings);

/// Those of the inner nodes, and of the valleys to the north and west.
[[nodiscard]] std::vector<Reach> trace_reaches(const LandGrid& grid, const Rim& rim,
                                               const DrainageSettings& settings,
                                               std::uint64_t seed);

}  // namespace karst
