#include "physics/body.hpp"

#include <utility>

#include "physics/collision.hpp"

namespace karst {
namespace {

constexpr double dt = Body::step_seconds;

double jump_speed() { return std::sqrt(2 * Body::gravity * Body::jump_height); }

/// Lowers the body onto ground within `depth` of its feet. Returns whether there was any.
bool settle(const ChunkSource& world, Body& body, double depth) {
    Body lowered = body;
    for (double left = depth; !is_grounded(world, lowered); left -= 0.1) {
        if (left <= 0) return false;
        sweep(world, lowered, {0, -std::min(left, 0.1), 0});
    }
    body = lowered;
    return true;
}

/// Follows the ground down slopes, and steps up onto what is low enough.
void stride(const ChunkSource& world, Body& body, Vec3 motion) {
    const Body start = body;
    const auto progress = [&](const Body& end) {
        return glm::dot(end.feet - start.feet, motion) / glm::dot(motion, motion);
    };
    sweep(world, body, motion);
    settle(world, body, 1.5 * glm::length(motion));
    if (progress(body) > 0.9) return;

    Body stepped = start;
    sweep(world, stepped, {0, Body::step_height * body.scale, 0});
    sweep(world, stepped, motion);
    if (progress(stepped) > progress(body) + 0.05 &&
        settle(world, stepped, Body::step_height * body.scale) &&
        progress(stepped) > progress(body) + 0.05)
        body = stepped;
}

/// The same, but never off an edge. It slides along one.
void sneak(const ChunkSource& world, Body& body, Vec3 motion) {
    for (const Vec3 tried : {motion, Vec3(motion.x, 0, 0), Vec3(0, 0, motion.z)}) {
        if (glm::length(tried) < 1e-9) continue;
        Body moved = body;
        stride(world, moved, tried);
        if (!settle(world, moved, Body::step_height * body.scale)) continue;
        body = moved;
        return;
    }
}

/// Pushing against a ladder or jumping climbs it, sneaking holds on, and else the body slides down.
void climb(const ChunkSource& world, Body& body, const Movement& movement, Vec3 motion) {
    const Vec3 start = body.feet;
    sweep(world, body, motion);
    const bool pushes = glm::dot(body.feet - start, motion) < 0.7 * glm::dot(motion, motion);
    body.rising = pushes || movement.jump ? Body::climb_speed
                  : movement.descend      ? 0
                                          : -Body::climb_speed;
    sweep(world, body, {0, body.rising * dt, 0});
}

void swim(const ChunkSource& world, Body& body, const Movement& movement) {
    const double speed = movement.sprint ? Body::swim_sprint_speed : Body::swim_speed;
    const double dive = std::clamp(
        int{movement.jump} - int{movement.descend} + std::sin(glm::radians(movement.pitch)), -1.0,
        1.0);
    const double level = std::cos(glm::radians(movement.pitch));
    const bool head_out = !world.materials().is_liquid(world.at(voxel_at(body.eye())));
    // Drag eases the body towards what it asks for, or to a slow sinking.
    const bool idle = dive == 0 && movement.along == glm::dvec2(0);
    body.rising += ((idle ? -Body::sink_speed : dive * speed) - body.rising) * 6 * dt;
    if (movement.jump && head_out) body.rising = jump_speed();
    if (idle && is_grounded(world, body)) {
        body.rising = 0;
    } else {
        sweep(
            world, body,
            Vec3(movement.along.x * speed * level, body.rising, movement.along.y * speed * level) *
                dt);
    }
}

void advance(const ChunkSource& world, Body& body, const Movement& movement) {
    const Vec3 along(movement.along.x, 0, movement.along.y);
    if (body.flying) {
        body.rising = 0;
        const Vec3 direction = along + Vec3(0, int{movement.jump} - int{movement.descend}, 0);
        return sweep(world, body,
                     direction * (movement.sprint ? Body::fly_sprint_speed : Body::fly_speed) * dt);
    }
    if (is_swimming(world, body)) return swim(world, body, movement);

    const Vec3 motion = along *
                        (movement.descend  ? Body::sneak_speed
                         : movement.sprint ? Body::sprint_speed
                                           : Body::walk_speed) *
                        dt;
    if (is_on_ladder(world, body)) return climb(world, body, movement, motion);
    if (is_grounded(world, body)) {
        body.rising = movement.jump ? jump_speed() : 0;
        // A body at rest is left exactly where it is.
        if (!movement.jump)
            return along == Vec3(0) ? void()
                                    : (movement.descend ? sneak : stride)(world, body, motion);
    }
    const double before = body.rising;
    body.rising = std::max(before - Body::gravity * dt, -Body::top_fall_speed);
    sweep(world, body, motion + Vec3(0, (before + body.rising) / 2 * dt, 0));
}

}  // namespace

bool is_swimming(const ChunkSource& world, const Body& body) {
    return world.materials().is_liquid(
        world.at(voxel_at(body.feet + Vec3(0, Body::height * body.scale / 2, 0))));
}

bool step(const ChunkSource& world, Body& body, const Movement& movement) {
    if (!lift_clear(world, body)) return false;
    advance(world, body, movement);
    return true;
}

std::optional<Vec3> FixedTimestep::advance(const ChunkSource& world, Body& body,
                                           const Movement& movement, double seconds) {
    std::optional<Vec3> before;
    jump_waits = jump_waits || movement.jump;
    // The allowance keeps a sum of frames that is a hair short from losing a step.
    for (unspent_seconds += seconds; unspent_seconds > Body::step_seconds - 1e-7;
         unspent_seconds -= Body::step_seconds) {
        Movement now = movement;
        now.jump = std::exchange(jump_waits, false) || movement.jump;
        before = body.feet;
        if (!step(world, body, now)) unspent_seconds = Body::step_seconds;
    }
    return before;
}

}  // namespace karst
