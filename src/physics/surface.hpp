// The triangles of smooth rock, as they are drawn, for rays and bodies to meet.
#pragma once
#include <optional>
#include <vector>

#include "voxel/chunk_source.hpp"
#include "voxel/space.hpp"

namespace karst {

/// Anticlockwise from outside.
struct Triangle {
    Vec3 a, b, c;

    /// Of length 1, out of the rock.
    [[nodiscard]] Vec3 normal() const { return glm::normalize(glm::cross(b - a, c - a)); }
    [[nodiscard]] Vec3 nearest_to(Vec3 point) const;
    /// How many times `direction` leads from `origin` to it, from either side; may be negative.
    [[nodiscard]] std::optional<double> hit(Vec3 origin, Vec3 direction) const;
};

/// The cell between the centres of a voxel and of the next ones up each axis that holds `point`.
inline VoxelPos cell_at(Vec3 point) { return voxel_at(point - 0.5); }

/// Appends a cell's triangles, with `origin` taken off to keep them fine far from the world's.
void add_triangles(VoxelReader& reader, VoxelPos cell, Vec3 origin, std::vector<Triangle>& out);

[[nodiscard]] bool is_in_smooth_rock(VoxelReader& reader, Vec3 point);

}  // namespace karst
