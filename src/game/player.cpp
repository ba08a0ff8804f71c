#include "game/player.hpp"

#include <glm/common.hpp>
#include <utility>

#include "game/spawn.hpp"

namespace karst {

Player::Player(World& world) : world_(world) {
    const SavedPlayer start = world.saved_player() ? *world.saved_player() : find_spawn(world);
    body = {.feet = start.feet, .flying = start.flying};
    turn(start.look.yaw, start.look.pitch);
    if (world.saved_player()) get_clear();
    last_feet_ = body.feet;
}

void Player::get_clear() {
    if (!lift_clear(world_, body)) teleport(find_spawn(world_).feet);
}

void Player::turn(double yaw, double pitch) {
    look = {glm::mod(look.yaw + yaw, 360.0), std::clamp(look.pitch + pitch, -90.0, 90.0)};
}

void Player::teleport(Vec3 feet) {
    last_feet_ = body.feet = feet;
    body.rising = 0;
}

void Player::advance(const Movement& movement, double seconds) {
    is_sneaking_ = movement.descend;
    // Where the terrain in reach is still loading, the body holds still, and so never falls through
    // it.
    const int metres = 3 + static_cast<int>(seconds * Body::top_fall_speed);
    if (!may_load_ && !world_.chunks().prefetch(chunks_of(body.voxels().grown(metres)))) return;
    last_feet_ = stride_.advance(terrain(), body, movement, seconds).value_or(last_feet_);
}

Vec3 Player::shift(Vec3 motion) {
    const Vec3 before = body.feet;
    if (glm::length(motion) > 1e-4) sweep(terrain(), body, motion);
    last_feet_ += body.feet - before;
    return body.feet - before;
}

void Player::set_stature(double metres) {
    Body tried = body;
    tried.stature = std::clamp(metres, Body::least_stature, Body::height);
    if (tried.stature <= body.stature || !is_embedded(terrain(), tried)) body = tried;
}

Vec3 Player::feet() const {
    const double behind = 1 - std::max(stride_.unspent_seconds, 0.0) / Body::step_seconds;
    return body.feet + (last_feet_ - body.feet) * behind;
}

std::optional<RayHit> Player::target(double metres) const {
    return raycast(terrain(), tool_position(), tool_direction(),
                   std::max(metres, std::min(metres * size, giant_reach)));
}

std::optional<Aim> Player::aim_within(double metres) const {
    constexpr double touch = 0.15;
    for (int face = 0; face < face_count && pointer && size == 1; ++face) {
        const Vec3 way = corner_of(across({}, static_cast<Face>(face)));
        if (const auto hit = raycast(terrain(), pointer->position, way, touch, Through::plants);
            hit && hit->distance > 0)
            return Aim{*hit, pointer->position + way * hit->distance, tool_direction()};
    }
    const std::optional<RayHit> hit = target(metres);
    return hit ? std::optional(Aim{*hit, point_of(*hit), tool_direction()}) : std::nullopt;
}

bool Player::can_use() const {
    const auto hit = target();
    return hit && !is_sneaking_ && use_of(terrain(), hit->voxel);
}

std::optional<Edit> Player::use() {
    const auto hit = target();
    const std::optional<Edit> edit = hit ? use_of(terrain(), hit->voxel) : std::nullopt;
    return edit ? make(*edit) : std::nullopt;
}

std::optional<Edit> Player::dig() {
    const auto hit = target();
    if (!hit) return std::nullopt;
    return make({VoxelBox{hit->voxel, hit->voxel}, empty_material(world_.recipe(), hit->voxel.y)});
}

std::optional<Edit> Player::place(Material material) {
    const std::optional<Aim> at = aim_within(reach);
    const std::optional<Edit> edit =
        at ? placement_of(terrain(), material, *at, body) : std::nullopt;
    return edit ? make(*edit) : std::nullopt;
}

std::optional<Region> Player::aim(Tool tool, const Brush& brush) const {
    const auto hit = target(Brush::reach);
    if (!hit) return std::nullopt;
    return brush.region(tool, point_of(*hit), tool_direction());
}

std::optional<Edit> Player::sculpt(Tool tool, const Brush& brush, Material material, Stain stain) {
    const auto hit = target(Brush::reach);
    if (!hit) return std::nullopt;
    const Vec3 point = point_of(*hit);
    if (!stroke_) {
        world_.authority().begin_stroke();
        stroke_ = {point, broad_normal(terrain(), *hit, brush.radius)};
    }
    Edit edit = edit_of(tool, brush.region(tool, point, tool_direction()), material,
                        world_.recipe(), point.y);
    edit.plane_point = stroke_->point;
    edit.plane_normal = stroke_->normal;
    edit.stain = stain;
    if (tool == Tool::add && overlaps(edit.region, body.voxels().grown(1))) return std::nullopt;
    return make(edit);
}

std::optional<Edit> Player::make(const Edit& edit) {
    if (!may_load_ && !world_.chunks().prefetch(chunks_of(world_.editor().extent_of(edit))))
        return std::nullopt;
    // Smoothing may move the surface and yet change no voxel's material.
    const std::uint64_t revision = world_.chunks().revision();
    world_.apply(edit, Answer::predicted);
    return world_.chunks().revision() != revision ? std::optional(edit) : std::nullopt;
}

void Player::end_stroke() {
    world_.authority().end_stroke();
    stroke_.reset();
}

}  // namespace karst
