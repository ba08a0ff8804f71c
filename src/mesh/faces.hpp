// Quads as plain corners, for renderers and files that are not ours.
#pragma once
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "mesh/block_mesh.hpp"

namespace karst {

constexpr Face face_towards(int axis, int sign) {
    return static_cast<Face>(2 * (2 - axis) + (sign > 0 ? 1 : 0));
}

inline glm::vec3 normal_of(Face face) {
    glm::vec3 normal(0);
    normal[normal_axis(face)] = static_cast<float>(normal_sign(face));
    return normal;
}

/// As MaterialInfo::surface takes it.
constexpr int facing_of(Face face) { return normal_axis(face) == 1 ? 1 - normal_sign(face) : 1; }

/// Whether going along the width and then up the height turns clockwise, as seen from outside.
constexpr bool is_mirrored(Face face) {
    return (normal_axis(face) == 2) != (normal_sign(face) > 0);
}

/// Metres right and down in a texture that is upright, and the right way round from outside.
inline glm::vec2 place_in_texture(glm::vec3 point, Face face) {
    const float right = point[width_axis(face)];
    if (normal_axis(face) == 1) return {right, face == Face::pos_y ? point.z : 0 - point.z};
    return {is_mirrored(face) ? 0 - right : right, 0 - point.y};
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
