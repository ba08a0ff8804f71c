#include "physics/surface.hpp"

#include "mesh/cube_table.hpp"

namespace karst {
namespace {

VoxelPos corner_voxel(VoxelPos cell, int corner) {
    return cell.moved(corner_offset(corner, 0), corner_offset(corner, 1), corner_offset(corner, 2));
}

Vec3 nearest_on_segment(Vec3 from, Vec3 to, Vec3 point) {
    const Vec3 along = to - from;
    return from +
           along * std::clamp(glm::dot(point - from, along) / glm::dot(along, along), 0.0, 1.0);
}

/// Whether a point in the triangle's plane is within it. The slack leaves no crack between two.
bool covers(const Triangle& t, Vec3 normal, Vec3 point) {
    const auto within = [&](Vec3 from, Vec3 to) {
        return glm::dot(glm::cross(to - from, point - from), normal) >= -1e-10;
    };
    return within(t.a, t.b) && within(t.b, t.c) && within(t.c, t.a);
}

}  // namespace

Vec3 Triangle::nearest_to(Vec3 point) const {
    const Vec3 n = normal(), on_plane = point - n * glm::dot(point - a, n);
    if (covers(*this, n, on_plane)) return on_plane;
    return std::min({nearest_on_segment(a, b, point), nearest_on_segment(b, c, point),
                     nearest_on_segment(c, a, point)},
                    [&](Vec3 p, Vec3 q) {
                        return glm::dot(p - point, p - point) < glm::dot(q - point, q - point);
                    });
}

std::optional<double> Triangle::hit(Vec3 origin, Vec3 direction) const {
    const Vec3 n = normal();
    const double closing = glm::dot(direction, n);
    if (std::abs(closing) < 1e-12) return std::nullopt;
    const double times = glm::dot(a - origin, n) / closing;
    return covers(*this, n, origin + direction * times) ? std::optional(times) : std::nullopt;
}

void add_triangles(VoxelReader& reader, VoxelPos cell, Vec3 origin, std::vector<Triangle>& out) {
    std::array<Density, 8> corners{};
    unsigned inside = 0;
    for (int corner = 0; corner < 8; ++corner) {
        corners[corner] = reader.voxel(corner_voxel(cell, corner)).density;
        inside |= unsigned{corners[corner] > 0} << corner;
    }
    const CubeCase& triangles = cube_table()[inside];
    const auto vertex = [&](int i) {
        const CubeEdge edge = triangles.edges[i];
        Vec3 p = corner_of(corner_voxel(cell, lower_corner(edge))) + 0.5 - origin;
        p[edge_axis(edge)] += crossing(corners[lower_corner(edge)], corners[upper_corner(edge)]);
        return p;
    };
    for (int i = 0; i < triangles.count; i += 3)
        out.push_back({vertex(i), vertex(i + 1), vertex(i + 2)});
}

bool is_in_smooth_rock(VoxelReader& reader, Vec3 point) {
    // The first triangle on the way to the nearest voxel's centre tells; if there is none, that
    // does.
    const VoxelPos voxel = voxel_at(point);
    const Vec3 direction = corner_of(voxel) + 0.5 - point;
    std::vector<Triangle> triangles;
    add_triangles(reader, cell_at(point), point, triangles);
    bool inside = reader.voxel(voxel).density > 0;
    double nearest = 1;
    for (const Triangle& triangle : triangles) {
        const auto times = triangle.hit({}, direction);
        if (!times || *times < 0 || *times > nearest) continue;
        nearest = *times;
        inside = glm::dot(triangle.normal(), direction) > 0;
    }
    return inside;
}

}  // namespace karst
