#include "exchange/cells/cell_mesher.hpp"

#include <glm/common.hpp>
#include <glm/vec4.hpp>
#include <utility>

#include "mesh/faces.hpp"

namespace karst {
namespace {

constexpr VoxelPos octant_of(int i) { return {i & 1, i >> 1 & 1, i >> 2}; }

/// Whether a solid cell is part of a solid block of 2 × 2 × 2.
bool is_thick(const CellGrid& grid, VoxelPos cell) {
    return VoxelBox{cell.moved(-1, -1, -1), cell}.any_of([&](VoxelPos first) {
        return !VoxelBox{first, first.moved(1, 1, 1)}.any_of(
            [&](VoxelPos p) { return !grid.is_solid(p); });
    });
}

glm::vec3 shift_of_corner(const CellGrid& grid, VoxelPos corner, const CellMeshOptions& options) {
    // Past a side of the grid, the ground is taken to go on as it is there.
    std::array<float, 8> depths{};
    std::array<bool, 8> is_cube{};
    float limit = CellMeshOptions::max_shift;
    for (int i = 0; i < 8; ++i) {
        VoxelPos p;
        for (int axis = 0; axis < 3; ++axis)
            p[axis] = std::clamp(corner[axis] - 1 + octant_of(i)[axis], 0, grid.box.max[axis]);
        const int index = grid.index_of(p);
        depths[i] = static_cast<float>(depth_of(grid.depths[index]));
        is_cube[i] = !grid.has_fractions && grid.palette[grid.paints[index]].is_cube;
        if (is_cube[i]) limit = std::min(limit, options.cube_shift);
        if (depths[i] > 0 && limit > options.thin_shift &&
            (is_cube[i] || !options.is_thin_only_if_cube) && !is_thick(grid, p))
            limit = options.thin_shift;
    }
    glm::vec4 sum(0);
    for (int i = 0; i < 8 && limit > 0; ++i) {
        for (int axis = 0; axis < 3; ++axis) {
            const int other = i | 1 << axis;
            const float from = depths[i], to = depths[other];
            if ((from > 0) == (to > 0)) continue;
            const float parts = std::clamp(from, -0.5F, 0.5F) + std::clamp(to, -0.5F, 0.5F);
            glm::vec4 crossing(octant_of(i).x, octant_of(i).y, octant_of(i).z, 1);
            crossing[axis] = grid.has_fractions             ? 0.5F + (from > 0 ? parts : -parts)
                             : is_cube[i] || is_cube[other] ? 0.5F
                                                            : from / (from - to);
            sum += crossing;
        }
    }
    if (sum.w == 0) return glm::vec3(0);
    glm::vec3 shift =
        glm::trunc(glm::clamp(glm::vec3(sum) / sum.w - 0.5F, -limit, limit) * 64.F) / 64.F;
    for (int axis = 0; axis < 3; ++axis) {
        if (corner[axis] == 0 || corner[axis] > grid.box.max[axis]) shift[axis] = 0;
    }
    return shift;
}

}  // namespace

CellMesh mesh_cells(const CellGrid& grid, const VoxelBox& cells, const CellMeshOptions& options) {
    CellMesh mesh;
    const auto width = static_cast<int>(cells.size(0)) + 1;
    // For the corners of two layers: the height that each was last made at, and its vertex.
    std::vector<std::pair<std::int32_t, std::uint32_t>> made(
        static_cast<std::size_t>(2 * width * (cells.size(2) + 1)), {-1, 0});
    const auto vertex_at = [&](VoxelPos corner) {
        auto& [y, vertex] =
            made[2 * ((corner.z - cells.min.z) * width + corner.x - cells.min.x) + (corner.y & 1)];
        if (std::exchange(y, corner.y) != corner.y) {
            vertex = static_cast<std::uint32_t>(mesh.positions.size());
            mesh.positions.push_back(glm::vec3(corner.x, corner.y, corner.z) +
                                     shift_of_corner(grid, corner, options));
        }
        return vertex;
    };
    const auto add_quad = [&](VoxelPos cell, Face face, std::uint16_t paint) {
        const int axis = normal_axis(face), sign = normal_sign(face);
        const int first = (axis + (sign > 0 ? 1 : 2)) % 3, second = 3 - axis - first;
        const VoxelPos start = cell.along(axis, std::max(sign, 0));
        const std::array ring = {vertex_at(start), vertex_at(start.along(first, 1)),
                                 vertex_at(start.along(first, 1).along(second, 1)),
                                 vertex_at(start.along(second, 1))};
        // One diagonal may fold it over.
        const auto area_at = [&](int turn) {
            const auto at = [&](int i) { return mesh.positions[ring[i % 4]]; };
            return glm::dot(glm::cross(at(turn + 1) - at(turn), at(turn + 3) - at(turn)),
                            normal_of(face));
        };
        const int turn =
            std::min(area_at(1), area_at(3)) >= std::min(area_at(0), area_at(2)) ? 0 : 1;
        for (const int i : {0, 1, 2, 0, 2, 3}) mesh.indices.push_back(ring[(turn + i) % 4]);
        mesh.quads.push_back({paint, face, !grid.box.contains(across(cell, face))});
    };
    cells.for_each([&](VoxelPos cell) {
        const int index = grid.index_of(cell);
        for (int side = 0; side < face_count && grid.is_solid(index); ++side) {
            const auto face = static_cast<Face>(side);
            const int ahead = index + normal_sign(face) * grid.steps[normal_axis(face)];
            if (!grid.is_solid(ahead) && (options.visible == nullptr || (*options.visible)[ahead]))
                add_quad(cell, face, grid.paints[grid.paints[ahead] != 0 ? ahead : index]);
        }
    });
    return mesh;
}

}  // namespace karst
