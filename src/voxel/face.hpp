// The six sides of a voxel, and the ways in which a building can be turned.
#pragma once
#include <array>
#include <cstdint>
#include <string_view>

#include "voxel/coords.hpp"

namespace karst {

/// The direction in which a face points.
enum class Face : std::uint8_t { neg_z, pos_z, neg_y, pos_y, neg_x, pos_x };
inline constexpr int face_count = 6;

constexpr int normal_axis(Face face) { return 2 - static_cast<int>(face) / 2; }
constexpr int normal_sign(Face face) { return static_cast<int>(face) % 2 == 0 ? -1 : 1; }
constexpr int width_axis(Face face) { return normal_axis(face) == 0 ? 2 : 0; }
constexpr int height_axis(Face face) { return normal_axis(face) == 1 ? 2 : 1; }
constexpr Face opposite(Face face) { return static_cast<Face>(static_cast<int>(face) ^ 1); }

constexpr Face face_towards(int axis, int sign) {
    return static_cast<Face>(2 * (2 - axis) + (sign > 0 ? 1 : 0));
}

/// As MaterialInfo::surface takes it.
constexpr int facing_of(Face face) { return normal_axis(face) == 1 ? 1 - normal_sign(face) : 1; }

/// The voxel on the other side of that face of `p`.
constexpr VoxelPos across(VoxelPos p, Face face) {
    return p.along(normal_axis(face), normal_sign(face));
}

/// A heading counts quarter turns, clockwise from north.
inline constexpr std::array<std::string_view, 4> heading_names = {"north", "east", "south", "west"};

constexpr Face face_of_heading(int heading) {
    return std::array{Face::neg_z, Face::pos_x, Face::pos_z, Face::neg_x}[heading & 3];
}

/// East and west are swapped if it is mirrored, and then it is turned clockwise from above.
struct Orientation {
    int turns = 0;  ///< 0 to 3.
    bool is_mirrored = false;

    [[nodiscard]] constexpr Orientation turned(int more) const {
        return {(turns + more) & 3, is_mirrored};
    }
    /// And then mirrored so that x, or else z, runs the other way.
    [[nodiscard]] constexpr Orientation mirrored(int axis) const {
        return {((axis == 0 ? 0 : 2) - turns) & 3, !is_mirrored};
    }
    [[nodiscard]] constexpr int heading(int before) const {
        return ((is_mirrored ? -before : before) + turns) & 3;
    }
    [[nodiscard]] constexpr VoxelPos size(VoxelPos before) const {
        return turns % 2 == 0 ? before : VoxelPos{before.z, before.y, before.x};
    }
    /// Which voxel of a box of that size ends up at `p`. Both are from the box's lowest corner.
    [[nodiscard]] constexpr VoxelPos source(VoxelPos p, VoxelPos before) const {
        const VoxelPos after = size(before);
        const std::array gaps = {p.x, p.z, after.x - 1 - p.x, after.z - 1 - p.z};
        return {gaps[(turns + (is_mirrored ? 2 : 0)) & 3], p.y, gaps[(turns + 1) & 3]};
    }
    friend constexpr bool operator==(Orientation, Orientation) = default;
};

}  // namespace karst
