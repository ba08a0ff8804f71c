#pragma once
#include <glm/vec4.hpp>

#include "landform/passages.hpp"

namespace karst {

/// What is known of the land at a place: its plain height, its wetness from 0 to 1, and its rise
/// and distance from a stream.
using LandSample = glm::vec4;

/// All that is kept of a massif, once it is eroded.
struct Massif {
    struct Vertex {
        glm::vec2 position;  ///< From `origin`. It is exact.
        LandSample sample;
    };

    [[nodiscard]] std::size_t bytes() const {
        return std::span(vertices).size_bytes() + std::span(reaches).size_bytes() +
               std::span(legs).size_bytes() + std::span(conduits).size_bytes() + splits.size() / 8;
    }

    int cells = 0;
    glm::dvec2 origin{};
    std::vector<Vertex> vertices;  ///< As a LandGrid's nodes.
    /// For the cell after each vertex, whether its triangles meet along the diagonal from that one.
    std::vector<bool> splits;
    std::vector<Reach> reaches;
    std::vector<ConduitPoint> conduits;
    std::vector<CaveLeg> legs;
};

/// `warp` and `valleys` are those of the settings. `cells` and `unfinished` are as for `erode`.
[[nodiscard]] Massif make_massif(const DrainageSettings& settings, const LatticeWarp& warp,
                                 const Valleys& valleys, glm::ivec2 place, int cells,
                                 Unfinished& unfinished);

}  // namespace karst
