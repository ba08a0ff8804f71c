// What a renderer is given of a parcel.
#pragma once
#include <array>
#include <glm/vec4.hpp>
#include <span>
#include <vector>

#include "core/image.hpp"
#include "terrain/parcel.hpp"

namespace karst {

/// A parcel's side, in the units of its positions.
inline constexpr int far_units = Parcel::cells * 2048;
using FarPoint = std::array<std::uint16_t, 3>;

/// As shaders/far.vert reads it.
struct FarVertex {
    enum Kind : std::uint8_t { blocks, smooth, glowing };
    static constexpr double depth_steps = 8, most_clear = 4;

    FarPoint position;
    std::int16_t sag;  ///< Moves it up or down onto the surface of the next coarser level.
    std::array<std::int8_t, 3> normal;
    std::uint8_t sea_depth;  ///< In steps, from `most_clear` metres above the sea.
    Color top;               ///< Alpha is a Kind.
    Color side;              ///< Alpha is how much daylight reaches it.
    Color canopy;            ///< Alpha is how much of the ground that hides.

    friend bool operator==(const FarVertex&, const FarVertex&) = default;
};
static_assert(sizeof(FarVertex) == 24);

/// A part of a tree, or of what a player has built. As shaders/far_box.vert reads it.
struct FarBox {
    enum Kind : std::uint8_t { built, glowing, grown };
    static constexpr int quads = 3;  ///< Those that face the eye.

    FarPoint min, max;
    Color color;  ///< Alpha is a Kind.

    /// Adds the part of a box, in metres from the parcel's corner, that lies in the parcel.
    static void add(std::vector<FarBox>& boxes, Parcel parcel, Vec3 low, Vec3 high, Color color,
                    Kind kind) {
        const auto point = [&](Vec3 p) {
            const glm::vec<3, std::uint16_t> units(
                glm::clamp(p / (1.0 * parcel.side()), 0.0, 1.0) * (1.0 * far_units) + 0.5);
            return FarPoint{units.x, units.y, units.z};
        };
        const FarBox box{point(low), point(high), {color.r, color.g, color.b, kind}};
        if (box.min[0] < box.max[0] && box.min[1] < box.max[1] && box.min[2] < box.max[2])
            boxes.push_back(box);
    }
    friend bool operator==(const FarBox&, const FarBox&) = default;
};
static_assert(sizeof(FarBox) == 16);

/// The ground and sea within a parcel, as a closed solid: caps shut it where it meets the parcel's
/// sides. So whatever the levels of two neighbours, nothing can be seen between them.
struct FarMesh {
    /// Scattered prefabs are boxes up to this level, and beyond it a canopy on the ground.
    static constexpr int last_with_prefabs = 3;

    std::vector<FarVertex> vertices;
    std::vector<std::uint32_t> indices;
    /// Where the surface's indices end, and then those of each cap: down x, up x, down y and so on.
    std::array<std::uint32_t, 7> ends{};
    std::vector<FarBox> boxes;

    [[nodiscard]] std::size_t bytes() const {
        return std::span(vertices).size_bytes() + std::span(indices).size_bytes() +
               std::span(boxes).size_bytes();
    }
    [[nodiscard]] std::size_t triangles() const {
        return indices.size() / 3 + std::size_t{2} * FarBox::quads * boxes.size();
    }
    friend bool operator==(const FarMesh&, const FarMesh&) = default;
};

}  // namespace karst
