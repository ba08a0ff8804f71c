#include "physics/raycast.hpp"

#include <glm/common.hpp>
#include <limits>

#include "physics/surface.hpp"

namespace karst {
namespace {

/// Calls `visit` with each cell of the unit grid on the ray's way, as a hit on that cell's face,
/// until it returns one.
template <class Visit>
std::optional<RayHit> march(Vec3 origin, Vec3 direction, double reach, Visit visit) {
    RayHit at{voxel_at(origin), {}, 0};
    while (world_box.grown(1).contains(at.voxel) && at.distance <= reach) {
        if (const std::optional<RayHit> hit = visit(at)) return hit;
        // Each crossing is measured from the origin, so that no error builds up along the ray.
        int nearest = 0;
        at.distance = std::numeric_limits<double>::infinity();
        for (int axis = 0; axis < 3; ++axis) {
            if (direction[axis] == 0) continue;
            const double plane = at.voxel[axis] + (direction[axis] > 0 ? 1 : 0);
            const double distance = std::abs((plane - origin[axis]) / direction[axis]);
            if (distance < at.distance) {
                at.distance = distance;
                nearest = axis;
            }
        }
        at.normal = {};
        at.normal[nearest] = direction[nearest] > 0 ? -1 : 1;
        at.voxel[nearest] += direction[nearest] > 0 ? 1 : -1;
    }
    return std::nullopt;
}

/// The nearest of a shaped block's boxes.
std::optional<RayHit> hit_boxes(std::span<const ShapeBox> boxes, VoxelPos voxel, Vec3 origin,
                                Vec3 direction) {
    std::optional<RayHit> best;
    for (const ShapeBox& box : boxes) {
        const Bounds bounds = Bounds::of(box, voxel);
        RayHit hit{voxel, {}, 0};
        double leaves = std::numeric_limits<double>::infinity();
        for (int axis = 0; axis < 3; ++axis) {
            const double low = bounds.low[axis] - origin[axis],
                         high = bounds.high[axis] - origin[axis], speed = direction[axis];
            if (speed == 0) {
                leaves = low <= 0 && high > 0 ? leaves : -1;
                continue;
            }
            leaves = std::min(leaves, (speed > 0 ? high : low) / speed);
            if (const double enters = (speed > 0 ? low : high) / speed; enters >= hit.distance) {
                hit = {voxel, {}, enters + 0.0};
                hit.normal[axis] = speed > 0 ? -1 : 1;
            }
        }
        if (hit.distance <= leaves && leaves > 0 && (!best || hit.distance < best->distance))
            best = hit;
    }
    return best;
}

/// Of the cell's corners that are smooth rock, the nearest to `point`.
VoxelPos rock_nearest(VoxelReader& reader, VoxelPos cell, Vec3 point) {
    VoxelPos best = cell;
    double least = 4;
    VoxelBox{cell, cell.moved(1, 1, 1)}.for_each([&](VoxelPos p) {
        const double distance = glm::distance(corner_of(p) + 0.5, point);
        if (reader.voxel(p).density <= 0 || distance >= least) return;
        least = distance;
        best = p;
    });
    return best;
}

std::optional<RayHit> hit_smooth(VoxelReader& reader, Vec3 origin, Vec3 direction, double reach) {
    if (is_in_smooth_rock(reader, origin))
        return RayHit{rock_nearest(reader, cell_at(origin), origin), {}, 0};
    std::vector<Triangle> triangles;
    return march(origin - 0.5, direction, reach, [&](const RayHit& cell) {
        triangles.clear();
        add_triangles(reader, cell.voxel, origin, triangles);
        std::optional<RayHit> best;
        for (const Triangle& triangle : triangles) {
            const auto distance = triangle.hit({}, direction);
            if (!distance || *distance < 0 || *distance > (best ? best->distance : reach) ||
                glm::dot(triangle.normal(), direction) > 0)
                continue;
            best = RayHit{rock_nearest(reader, cell.voxel, origin + direction * *distance),
                          triangle.normal(), *distance};
        }
        return best;
    });
}

}  // namespace

std::optional<RayHit> raycast(const ChunkSource& world, Vec3 origin, Vec3 direction, double reach,
                              Through through) {
    // Scaled first, so that no square overflows or vanishes.
    const Vec3 size = glm::abs(direction);
    direction = glm::normalize(direction / std::max({size.x, size.y, size.z}));

    VoxelReader reader(world);
    const bool has_smooth = world.materials().has_smooth();
    std::optional<RayHit> hit =
        march(origin, direction, reach, [&](const RayHit& at) -> std::optional<RayHit> {
            const Voxel voxel = reader.voxel(at.voxel);
            // A plant round the ray's start would otherwise hide all else from one who stands in
            // it.
            if (world.materials().is_cube(voxel.material) ||
                (through != Through::plants && world.materials().is_plant(voxel.material) &&
                 at.voxel != voxel_at(origin)))
                return at;
            if (world.materials().is_boxes(voxel.material))
                return hit_boxes(world.materials().targets(voxel.material), at.voxel, origin,
                                 direction);
            // Past here a cube could only lie behind smooth rock.
            if (voxel.density > 0 &&
                is_in_smooth_rock(reader, origin + direction * (at.distance + 1e-3)))
                return RayHit{at.voxel, {}, reach + 1};
            return std::nullopt;
        });
    if (has_smooth) {
        if (const auto smooth =
                hit_smooth(reader, origin, direction, hit ? std::min(hit->distance, reach) : reach))
            hit = smooth;
    }
    return hit && hit->distance <= reach && world_box.contains(hit->voxel) ? hit : std::nullopt;
}

}  // namespace karst
