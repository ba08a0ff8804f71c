// The separating axis test over time: on each axis two convex shapes overlap during some interval,
// and they meet when the last of those begins.
#include "physics/box_sweep.hpp"

#include "physics/surface.hpp"

namespace karst {
namespace {

/// An overlap of less than this is a touch.
constexpr double touch = 1e-5;

/// The box starts at the origin, and times are parts of its motion.
class SweptOverlap {
public:
    SweptOverlap(Vec3 half, Vec3 motion) : half_(half), motion_(motion) {}

    /// The other shape spans `low` to `high` on that axis, which is of length 1.
    void narrow(Vec3 axis, double low, double high) {
        const double reach = glm::dot(half_, glm::abs(axis)), speed = glm::dot(motion_, axis);
        low -= reach;
        high += reach;
        const bool overlaps = low < -touch && high > touch;
        starts_inside_ = starts_inside_ && overlaps;
        if (std::abs(speed) < 1e-12) return void(end_ = overlaps ? end_ : -1);
        const double enters = (speed > 0 ? low : high) / speed;
        if (enters > start_)
            std::tie(start_, normal_) = std::pair(enters, speed > 0 ? -axis : axis);
        deep_start_ = std::max(deep_start_, enters + touch / std::abs(speed));
        end_ = std::min(end_, (speed > 0 ? high - touch : low + touch) / speed);
    }
    /// Its distance is in parts of the motion.
    [[nodiscard]] std::optional<RayHit> hit(VoxelPos voxel) const {
        if (starts_inside_) return RayHit{voxel, {}, 0};
        if (deep_start_ > std::min(end_, 1.0) || end_ < 0) return std::nullopt;
        return RayHit{voxel, normal_ + 0.0, std::max(start_, 0.0)};
    }

private:
    Vec3 half_, motion_, normal_{};
    double start_ = -HUGE_VAL, deep_start_ = -HUGE_VAL,
           end_ = HUGE_VAL;  ///< The second is past a touch.
    bool starts_inside_ = true;
};

Vec3 unit_along(int axis) { return {axis == 0, axis == 1, axis == 2}; }

SweptOverlap against(SweptOverlap overlap, const Triangle& triangle) {
    const auto narrow = [&](Vec3 axis) {
        if (glm::length(axis) < 1e-9) return;
        axis = glm::normalize(axis);
        const auto [low, high] = std::minmax(
            {glm::dot(axis, triangle.a), glm::dot(axis, triangle.b), glm::dot(axis, triangle.c)});
        overlap.narrow(axis, low, high);
    };
    narrow(triangle.normal());
    for (int axis = 0; axis < 3; ++axis) {
        narrow(unit_along(axis));
        for (const Vec3 edge :
             {triangle.b - triangle.a, triangle.c - triangle.b, triangle.a - triangle.c})
            narrow(glm::cross(edge, unit_along(axis)));
    }
    return overlap;
}

}  // namespace

std::optional<RayHit> sweep_box(const ChunkSource& world, Vec3 centre, Vec3 half, Vec3 motion) {
    const MaterialTable& materials = world.materials();
    VoxelReader reader(world);
    const auto rock_in = [&](VoxelPos cell) {
        VoxelPos deepest = cell;
        VoxelBox{cell, cell.moved(1, 1, 1)}.for_each([&](VoxelPos p) {
            if (reader.voxel(p).density > reader.voxel(deepest).density) deepest = p;
        });
        return deepest;
    };
    if (materials.has_smooth() && is_in_smooth_rock(reader, centre))
        return RayHit{rock_in(cell_at(centre)), {}, 0};

    const double length = glm::length(motion);
    const int legs =
        static_cast<int>(length / std::max(2 * std::min({half.x, half.y, half.z}), 2.0)) + 1;
    std::optional<RayHit> first;
    const auto keep = [&](const std::optional<RayHit>& hit) {
        const auto order = [](const RayHit& one) {
            return std::pair(one.distance, one.normal != Vec3(0));
        };
        if (hit && (!first || order(*hit) < order(*first))) first = hit;
    };
    std::vector<Triangle> triangles;
    for (int leg = 0; leg < legs && !(first && first->distance * legs < leg); ++leg) {
        const Vec3 from = centre + motion * (1.0 * leg / legs),
                   to = centre + motion * ((leg + 1.0) / legs);
        const Vec3 low = glm::min(from, to) - half, high = glm::max(from, to) + half;
        // A barrier reaches into the voxel above its own.
        VoxelBox{voxel_at(low).along(1, materials.has_shapes() ? -1 : 0), voxel_at(high)}.for_each(
            [&](VoxelPos p) {
                for (const ShapeBox& box : materials.colliders(reader.at(p))) {
                    const Bounds bounds = Bounds::of(box, p);
                    SweptOverlap overlap(half, motion);
                    for (int axis = 0; axis < 3; ++axis)
                        overlap.narrow(unit_along(axis), bounds.low[axis] - centre[axis],
                                       bounds.high[axis] - centre[axis]);
                    keep(overlap.hit(p));
                }
            });
        if (!materials.has_smooth()) continue;
        VoxelBox{cell_at(low), cell_at(high)}.for_each([&](VoxelPos cell) {
            triangles.clear();
            add_triangles(reader, cell, centre, triangles);
            for (const Triangle& triangle : triangles) {
                if (auto hit = against({half, motion}, triangle).hit(cell))
                    keep(RayHit{rock_in(cell), hit->normal, hit->distance});
            }
        });
    }
    if (first) first->distance *= length;
    return first;
}

}  // namespace karst
