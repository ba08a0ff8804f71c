// What a renderer is given of a LOD node.
#pragma once
#include <array>
#include <glm/vec4.hpp>
#include <span>
#include <vector>

#include "core/image.hpp"
#include "lod/lod_node.hpp"

namespace karst {

/// A LOD node's side, in the units of its positions.
inline constexpr int lod_units = LodNode::cells * 2048;
using LodPoint = std::array<std::uint16_t, 3>;

/// As shaders/lod.vert reads it.
struct LodVertex {
    enum Kind : std::uint8_t { blocks, smooth, glowing };
    static constexpr double depth_steps = 8, most_clear = 4;

    LodPoint position;
    std::int16_t geomorph;  ///< Moves it up or down onto the surface of the next coarser level.
    std::array<std::int8_t, 3> normal;
    std::uint8_t sea_depth;  ///< In steps, from `most_clear` metres above the sea.
    Color top;               ///< Alpha is a Kind.
    Color side;              ///< Alpha is how much daylight reaches it.
    Color canopy;            ///< Alpha is how much of the ground that hides.

    friend bool operator==(const LodVertex&, const LodVertex&) = default;
};
static_assert(sizeof(LodVertex) == 24);

/// A part of a tree, or of what a player has built. As shaders/lod_box.vert reads it.
struct LodBox {
    enum Kind : std::uint8_t { built, glowing, grown };
    static constexpr int quads = 3;  ///< Those that face the eye.

    LodPoint min, max;
    Color color;  ///< Alpha is a Kind.

    /// Adds the part of a box, in metres from the LOD node's corner, that lies in the LOD node.
    static void add(std::vector<LodBox>& boxes, LodNode lod_node, Vec3 low, Vec3 high, Color color,
                    Kind kind) {
        const auto point = [&](Vec3 p) {
            const glm::vec<3, std::uint16_t> units(
                glm::clamp(p / (1.0 * lod_node.side()), 0.0, 1.0) * (1.0 * lod_units) + 0.5);
            return LodPoint{units.x, units.y, units.z};
        };
        const LodBox box{point(low), point(high), {color.r, color.g, color.b, kind}};
        if (box.min[0] < box.max[0] && box.min[1] < box.max[1] && box.min[2] < box.max[2])
            boxes.push_back(box);
    }
    friend bool operator==(const LodBox&, const LodBox&) = default;
};
static_assert(sizeof(LodBox) == 16);

/// The ground and sea within a LOD node, as a closed solid: caps shut it where it meets the LOD
/// node's sides. So whatever the levels of two neighbours, nothing can be seen between them.
struct LodMesh {
    /// Scattered prefabs are boxes up to this level, and beyond it a canopy on the ground.
    static constexpr int last_with_prefabs = 3;

    std::vector<LodVertex> vertices;
    std::vector<std::uint32_t> indices;
    /// Where the surface's indices end, and then those of each cap: down x, up x, down y and so on.
    std::array<std::uint32_t, 7> ends{};
    std::vector<LodBox> boxes;

    [[nodiscard]] std::size_t bytes() const {
        return std::span(vertices).size_bytes() + std::span(indices).size_bytes() +
               std::span(boxes).size_bytes();
    }
    [[nodiscard]] std::size_t triangles() const {
        return indices.size() / 3 + std::size_t{2} * LodBox::quads * boxes.size();
    }
    friend bool operator==(const LodMesh&, const LodMesh&) = default;
};

}  // namespace karst
