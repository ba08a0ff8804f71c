// Quads as plain corners, for renderers and files that are not ours.
#pragma once
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "mesh/block_mesh.hpp"

namespace karst {

inline glm::vec3 normal_of(Face face) {
    glm::vec3 normal(0);
    normal[normal_axis(face)] = static_cast<float>(normal_sign(face));
    return normal;
}

/// Whether going along the width and then up the height turns clockwise, as seen from outside.
constexpr bool is_mirrored(Face face) {
    return (normal_axis(face) == 2) != (normal_sign(face) > 0);
}

/// The triangles of four corners that run along the width and then up the height.
constexpr std::array<std::uint32_t, 6> quad_indices(Face face) {
    return is_mirrored(face) ? std::array<std::uint32_t, 6>{0, 2, 1, 1, 2, 3}
                             : std::array<std::uint32_t, 6>{0, 1, 2, 1, 3, 2};
}

/// Metres right and down in a texture that is upright, and the right way round from outside.
inline glm::vec2 place_in_texture(glm::vec3 point, Face face) {
    const float right = point[width_axis(face)];
    if (normal_axis(face) == 1) return {right, face == Face::pos_y ? point.z : 0 - point.z};
    return {is_mirrored(face) ? 0 - right : right, 0 - point.y};
}

/// The same for a quad whose texture may lie on its side.
inline glm::vec2 place_in_texture(glm::vec3 point, Face face, QuadTrim trim) {
    const glm::vec2 upright = place_in_texture(point, face);
    return trim.is_turned() ? glm::vec2(upright.y, upright.x) : upright;
}

/// A point of a quad, from the chunk's lowest corner: the voxel corner in that column and row, less
/// what is trimmed.
inline glm::vec3 point_on(PackedQuad quad, QuadTrim trim, int column, int row) {
    const Face face = quad.face();
    const VoxelPos p = quad.voxel()
                           .along(normal_axis(face), std::max(normal_sign(face), 0))
                           .along(width_axis(face), column)
                           .along(height_axis(face), row);
    glm::ivec3 steps(0);
    steps[width_axis(face)] = column == 0              ? trim.left()
                              : column == quad.width() ? -trim.right()
                                                       : 0;
    steps[height_axis(face)] = row == 0 ? trim.bottom() : row == quad.height() ? -trim.top() : 0;
    steps[normal_axis(face)] = -normal_sign(face) * trim.depth();
    return glm::vec3(p.x, p.y, p.z) + glm::vec3(steps) / float{shape_steps};
}

/// One of a plant's two quads, as shaders/plants.vert makes it. Its corners, from the chunk's
/// lowest, are those of `plant_texture_places`.
inline std::array<glm::vec3, 4> plant_corners(PackedQuad quad) {
    const glm::vec3 outwards = -normal_of(static_cast<Face>(quad.width() - 1));
    const glm::vec3 up =
        outwards.y != 0 ? outwards : glm::normalize(glm::vec3(0, 1, 0) + outwards * 0.45F);
    const VoxelPos voxel = quad.voxel();
    const glm::vec3 root = glm::vec3(voxel.x, voxel.y, voxel.z) + 0.5F - outwards * 0.5F -
                           glm::vec3(0, outwards.y != 0 ? 0 : 0.42, 0);
    const glm::vec3 level(1, 0, quad.face() == Face::neg_z ? 1 : -1);
    const glm::vec3 half = glm::normalize(level - up * glm::dot(level, up)) * 0.5F;
    return {root - half, root + half, root + half + up, root - half + up};
}
inline constexpr std::array<std::array<float, 2>, 4> plant_texture_places = {
    {{0, 1}, {1, 1}, {1, 0}, {0, 0}}};
/// It is seen from both sides.
inline constexpr std::array<std::uint32_t, 12> plant_indices = {0, 1, 2, 0, 2, 3, 1, 0, 3, 1, 3, 2};

}  // namespace karst
