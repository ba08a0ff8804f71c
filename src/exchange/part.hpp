// Triangles on their way to a file.
#pragma once
#include <functional>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <vector>

#include "voxel/stains.hpp"

namespace karst {

/// All that decides how a surface is coloured. Each becomes a material of the file. With air, the
/// colour is just that of the stain, or with none is white.
struct MaterialKey {
    Material material = Material::air;
    int facing = 1;  ///< As for MaterialInfo::surface.
    Stain stain = Stain::none;
    int biome = -1;          ///< Whose tint it takes, if any.
    bool is_turned = false;  ///< As for QuadTrim.

    friend auto operator<=>(const MaterialKey&, const MaterialKey&) = default;
};

/// Linear red, green and blue, and then alpha, which is full.
using BakedLight = std::array<std::uint16_t, 4>;

struct Corner {
    glm::vec3 position;
    glm::vec3 normal;
    glm::vec2 uv;
    BakedLight light;
};
static_assert(sizeof(Corner) == 40);

/// Triangles of one MaterialKey.
struct Part {
    MaterialKey key;
    std::vector<Corner> corners;
    std::vector<std::uint32_t> indices;  ///< Anticlockwise from outside.

    /// Makes one of the corners that are the same, and drops those that are unused.
    void weld();
    /// Lays the texture on each triangle along the axis that it faces the most.
    void lay_texture(float metres);
    /// Gives each triangle corners of its own, with its normal.
    void shade_flat();
    /// Where a corner's normal faces away from its triangle, as on rock thinner than a voxel, that
    /// triangle gets a corner of its own with the normal turned just far enough.
    void align_normals();
};

}  // namespace karst
