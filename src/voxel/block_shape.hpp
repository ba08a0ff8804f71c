// Shaped blocks: boxes within a voxel, chosen and turned by the block's states. docs/shapes.md has
// the meaning of each state.
#pragma once
#include <array>
#include <cstdint>
#include <glm/vec3.hpp>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "voxel/face.hpp"

namespace karst {

/// A shape is measured in these parts of a voxel's edge.
inline constexpr int shape_steps = 16;

/// In steps from the voxel's lowest corner.
struct ShapeBox {
    glm::ivec3 low{0}, high{shape_steps};
    friend bool operator==(const ShapeBox&, const ShapeBox&) = default;
};

/// A bit for each square step of a voxel's side: a word is a row along the face's width.
using SideMask = std::array<std::uint16_t, shape_steps>;

[[nodiscard]] inline bool covers(const SideMask& cover, const SideMask& part) {
    unsigned bare = 0;
    for (std::size_t row = 0; row < cover.size(); ++row) bare |= part[row] & ~unsigned{cover[row]};
    return bare == 0;
}

/// How a quad differs from the whole faces of its voxels, as shaders/block_vertex.glsl reads it. A
/// cube's is 0.
struct QuadTrim {
    /// From bit 0, in 4 bits each, the steps that are cut from the left, the bottom, the right and
    /// the top, and by which it is sunk into its voxels. Then 1 more than the surface that it
    /// shows, in 2 bits, and whether that is turned.
    std::uint32_t bits = 0;

    [[nodiscard]] int left() const { return steps(0); }
    [[nodiscard]] int bottom() const { return steps(4); }
    [[nodiscard]] int right() const { return steps(8); }
    [[nodiscard]] int top() const { return steps(12); }
    [[nodiscard]] int depth() const { return steps(16); }
    /// As MaterialInfo::surface takes it.
    [[nodiscard]] int facing(Face face) const {
        return (bits >> 20 & 3) == 0 ? facing_of(face) : static_cast<int>(bits >> 20 & 3) - 1;
    }
    /// Its texture lies on its side, as a fallen log's bark does.
    [[nodiscard]] bool is_turned() const { return (bits >> 22 & 1) != 0; }
    [[nodiscard]] int steps(unsigned bit) const { return static_cast<int>(bits >> bit & 15); }
    friend bool operator==(QuadTrim, QuadTrim) = default;
};

/// A rectangle of a shape's surface.
struct ShapeFace {
    Face face;
    QuadTrim trim;
    SideMask area;
};

/// A shape with a value for each of its states.
struct ShapeVariant {
    std::vector<ShapeFace> faces;       ///< Its whole surface once, in the order of Face.
    std::vector<ShapeFace> hull_faces;  ///< The same of the hull.
    ShapeBox hull;                      ///< The least box that holds it.
    std::vector<ShapeBox> targets;      ///< What rays meet.
    std::vector<ShapeBox> colliders;    ///< What bodies meet. A barrier's reach above its voxel.
    std::array<SideMask, face_count> cover{};  ///< Where it touches each side of its voxel.
    unsigned sealed = 0;          ///< A bit for each Face that its hull lies against whole.
    std::optional<Face> held_by;  ///< The neighbour without which it goes.
    bool is_cube = false, stops_light = false;
};

/// A shape as a recipe gives it.
struct ShapeDesign {
    /// It holds if each state that it names has one of these values.
    using Condition = std::map<std::string, std::vector<std::string>>;
    struct Part {
        ShapeBox box;
        Condition when;
        std::optional<int> facing;  ///< Shows this one of the material's surfaces all round.
        bool is_arm = false;  ///< It points north, and is repeated for each side that is joined.
    };
    enum class Support : std::uint8_t { none, below, behind };

    std::string name;
    std::string source;  ///< What a material's `shape` says, in TOML, to have it in any world.
    /// The values of each state, with its default first.
    std::map<std::string, std::vector<std::string>> states;
    std::vector<Part> parts;
    std::vector<std::string> joins;  ///< The shapes that its arms reach out to.
    Support held_by = Support::none;
    /// Each is unset for never.
    std::optional<Condition> stops_light, collides = Condition{};
    bool is_hull = false;     ///< Rays and bodies meet the box round it, and not its parts.
    bool is_barrier = false;  ///< Bodies meet it up to a height that they cannot jump.
    bool climbs = false;
};

/// Immutable, and shared by the materials that have it. Variants are numbered from 0, which has
/// every default.
class BlockShape {
public:
    static constexpr int max_variants = 256, max_parts = 48, max_state_text_bytes = 160;
    static constexpr int barrier_steps = 24;

    /// The design keeps to those limits.
    explicit BlockShape(ShapeDesign design);

    [[nodiscard]] const ShapeDesign& design() const { return design_; }
    [[nodiscard]] std::span<const ShapeVariant> variants() const { return variants_; }

    /// Empty if it has no such state.
    [[nodiscard]] std::string_view value(int variant, std::string_view state) const;
    /// Unset if it has no such state, or that has no such value.
    [[nodiscard]] std::optional<int> with(int variant, std::string_view state,
                                          std::string_view value) const;
    /// Of its `facing`, or 0.
    [[nodiscard]] int heading(int variant) const;
    [[nodiscard]] int oriented(int variant, Orientation orientation) const;
    /// Such as "[facing=east,half=top]", or empty if it has no states.
    [[nodiscard]] std::string state_text(int variant) const;

    /// Its states depend on its neighbours, or it goes with one of them.
    [[nodiscard]] bool follows_neighbours() const {
        return has_arms || has_corners || is_tall || design_.held_by != ShapeDesign::Support::none;
    }

    bool has_arms, has_corners;
    bool is_tall;  ///< It is two voxels: a lower and an upper `half`.

private:
    [[nodiscard]] bool holds(const ShapeDesign::Condition& condition, int variant) const;
    [[nodiscard]] std::vector<ShapeDesign::Part> parts_of(int variant) const;
    [[nodiscard]] ShapeVariant make_variant(int variant) const;

    ShapeDesign design_;
    std::vector<ShapeVariant> variants_;
};

}  // namespace karst
