#include "game/body.hpp"

namespace karst {
namespace {

/// An overlap of less than this is a touch. It exceeds the rounding at the edge of the world.
constexpr double skin = 1e-5;
constexpr Vec3 below{Body::width / 2, 0, Body::width / 2};
constexpr Vec3 above{Body::width / 2, Body::height, Body::width / 2};

bool has_solid(VoxelReader& reader, const VoxelBox& box) {
    bool found = false;
    box.for_each([&](VoxelPos p) { found = found || reader.is_solid(p); });
    return found;
}

/// Returns whether something stopped the body.
bool sweep_axis(VoxelReader& reader, Body& body, int axis, double distance) {
    const double start = body.feet[axis];
    const VoxelBox from = body.voxels();
    body.feet[axis] = std::clamp(start + distance, -1.0 * world_limit, world_limit + 0.5);
    const VoxelBox to = body.voxels();

    const int way = distance > 0 ? 1 : -1;
    const std::int32_t last = way > 0 ? to.max[axis] : to.min[axis];
    for (std::int32_t layer = way > 0 ? from.max[axis] : from.min[axis]; layer != last;) {
        layer += way;
        VoxelBox slice = from;
        slice.min[axis] = slice.max[axis] = layer;
        if (has_solid(reader, slice)) {
            body.feet[axis] = way > 0 ? layer - above[axis] : layer + 1 + below[axis];
            return true;
        }
    }
    return false;
}

}  // namespace

VoxelBox Body::voxels() const {
    return {voxel_at(feet - below + skin), voxel_at(feet + above - skin)};
}

bool is_grounded(const World& world, const Body& body) {
    VoxelBox under = body.voxels();
    if (body.rising > 0 || body.feet.y - under.min.y > skin) return false;
    under.max.y = --under.min.y;
    VoxelReader reader(world);
    return has_solid(reader, under);
}

bool is_embedded(const World& world, const Body& body) {
    VoxelReader reader(world);
    return has_solid(reader, body.voxels());
}

void lift_clear(const World& world, Body& body) {
    constexpr int highest_lift = 256;
    VoxelReader reader(world);
    Body lifted = body;
    for (int rise = 0; rise <= highest_lift && lifted.feet.y <= world_limit; ++rise) {
        if (!has_solid(reader, lifted.voxels())) {
            body = lifted;
            return;
        }
        lifted.feet.y = lifted.voxels().min.y + 1;
        lifted.rising = 0;
    }
}

void sweep(const World& world, Body& body, Vec3 motion) {
    VoxelReader reader(world);
    if (sweep_axis(reader, body, 1, motion.y)) body.rising = 0;
    sweep_axis(reader, body, 0, motion.x);
    sweep_axis(reader, body, 2, motion.z);
}

void step(const World& world, Body& body, const Movement& movement) {
    constexpr double dt = Body::step_seconds;
    lift_clear(world, body);
    double speed = movement.sprint ? Body::sprint_speed : Body::walk_speed;
    double climb = 0;
    if (body.flying) {
        speed = movement.sprint ? Body::fly_sprint_speed : Body::fly_speed;
        body.rising = 0;
        climb = speed * (int{movement.jump} - int{movement.descend});
    } else {
        if (movement.jump && is_grounded(world, body))
            body.rising = std::sqrt(2 * Body::gravity * Body::jump_height);
        const double before = body.rising;
        body.rising = std::max(before - Body::gravity * dt, -Body::top_fall_speed);
        climb = (before + body.rising) / 2;
    }
    sweep(world, body, Vec3(movement.along.x * speed, climb, movement.along.y * speed) * dt);
}

}  // namespace karst
