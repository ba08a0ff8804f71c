#include "game/player.hpp"

#include <glm/common.hpp>
#include <utility>

#include "game/spawn.hpp"

namespace karst {

Player::Player(World& world) : world_(world) {
    if (const std::optional<SavedPlayer>& saved = world.saved_player()) {
        body = {.feet = saved->feet, .flying = saved->flying};
        turn(saved->look.yaw, saved->look.pitch);
        lift_clear(world, body);
    } else {
        body.feet = find_spawn(world);
    }
    last_feet_ = body.feet;
}

void Player::turn(double yaw, double pitch) {
    look = {glm::mod(look.yaw + yaw, 360.0), std::clamp(look.pitch + pitch, -90.0, 90.0)};
}

void Player::teleport(Vec3 feet) {
    last_feet_ = body.feet = feet;
    body.rising = 0;
}

void Player::advance(const Movement& movement, double seconds) {
    jump_waits_ = jump_waits_ || movement.jump;
    // The allowance keeps a sum of frames that is a hair short from losing a step.
    for (unspent_seconds_ += seconds; unspent_seconds_ > Body::step_seconds - 1e-7;
         unspent_seconds_ -= Body::step_seconds) {
        Movement now = movement;
        now.jump = std::exchange(jump_waits_, false) || movement.jump;
        last_feet_ = body.feet;
        step(world_, body, now);
    }
}

Vec3 Player::eye() const {
    const double behind = 1 - std::max(unspent_seconds_, 0.0) / Body::step_seconds;
    return body.eye() + (last_feet_ - body.feet) * behind;
}

std::optional<RayHit> Player::target() const {
    return cast_ray(world_, eye(), look.forward(), reach);
}

bool Player::dig() {
    const auto hit = target();
    return hit && world_.apply({VoxelBox{hit->voxel, hit->voxel}, Material::air}) > 0;
}

bool Player::place(Material material) {
    const auto hit = target();
    if (!hit) return false;
    const VoxelPos voxel = hit->voxel.moved(hit->normal.x, hit->normal.y, hit->normal.z);
    return !body.voxels().contains(voxel) && world_.apply({VoxelBox{voxel, voxel}, material}) > 0;
}

}  // namespace karst
