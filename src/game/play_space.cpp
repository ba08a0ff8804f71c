#include "game/play_space.hpp"

#include <utility>

namespace karst {
namespace {

Vec3 on_floor(Vec3 point) { return {point.x, 0, point.z}; }

}  // namespace

void PlaySpace::rejoin(const Pose& head) {
    head_ = head;
    anchor_ = on_floor(head.position);
}

void PlaySpace::recentre(const Pose& head) {
    rejoin(head);
    yaw_ = player_.look.yaw - head.look().yaw;
    last_height_ = player_.feet().y;
}

void PlaySpace::set_size(double size) {
    if (player_.size == 1) was_flying_ = player_.body.flying;
    player_.size = size;
    player_.body.flying = size > 1 || was_flying_;
    anchor_ = on_floor(head_.position);
    // So that where they stood is within arm's reach, and not under their chin.
    if (size > 1) anchor_ += YawPitch{head_.look().yaw, 0}.forward() * 0.4;
}

void PlaySpace::turn(double degrees) {
    const Vec3 lean = rotation() * (on_floor(head_.position) - anchor_);
    yaw_ += degrees;
    anchor_ = on_floor(head_.position) - glm::inverse(rotation()) * lean;
}

void PlaySpace::teleport(Vec3 feet) {
    player_.teleport(feet);
    anchor_ = on_floor(head_.position);
    lag_ = 0;
    last_height_ = feet.y;
}

void PlaySpace::follow(const Pose& head) {
    head_ = head;
    if (player_.size == 1) {
        player_.set_stature(head.position.y + lift_ + (Body::height - Body::eye_height));
        anchor_ += glm::inverse(rotation()) *
                   on_floor(player_.shift(rotation() * (on_floor(head.position) - anchor_)));
    }
    player_.look = to_world(head).look();
    player_.turn(0, 0);
}

void PlaySpace::ease(double seconds) {
    const double rise = player_.feet().y - std::exchange(last_height_, player_.feet().y);
    if (rise > 0 && rise <= Body::step_height + 0.05 && !player_.body.flying &&
        player_.body.rising == 0)
        lag_ = std::max(lag_ - rise, -Body::step_height);
    lag_ *= std::exp(-12 * seconds);
}

Pose PlaySpace::to_world(const Pose& in_room) const {
    constexpr double table_height = 0.85;
    const double size = player_.size,
                 rise = size > 1 ? (lift_ - table_height) * size : lift_ + lag_;
    return {player_.feet() + rotation() * (in_room.position - anchor_) * size + Vec3(0, rise, 0),
            rotation() * in_room.rotation};
}

bool PlaySpace::can_reach(Vec3 point) const {
    if (player_.size > 1) return !world_.materials().is_full(world_.at(voxel_at(point)));
    const Vec3 chest = player_.feet() + Vec3(0, player_.body.stature - Body::width / 2, 0);
    return point == chest ||
           !raycast(world_, chest, point - chest, glm::distance(chest, point), Through::plants);
}

double PlaySpace::blackout() const {
    // An eye lies up to 4 cm from the head's middle, and the corners of its near plane 9 cm from
    // that.
    constexpr double black = 0.15, clear = 0.24;
    const Vec3 head = to_world(head_).position;
    if (!can_reach(head)) return 1;
    double nearest = clear;
    VoxelBox{}.grown(1).for_each([&](VoxelPos direction) {
        // The six axes and the eight diagonals.
        if ((std::abs(direction.x) + std::abs(direction.y) + std::abs(direction.z)) % 2 == 0)
            return;
        if (const auto hit = raycast(world_, head, corner_of(direction), nearest, Through::plants))
            nearest = hit->distance;
    });
    return std::min((clear - nearest) / (clear - black), 1.0);
}

TeleportArc::TeleportArc(const ChunkSource& world, const Body& body, const Pose& hand)
    : points{hand.position} {
    constexpr double speed = 11, gravity = 9.8, step_seconds = 0.06;
    Vec3 velocity = hand.forward() * speed;
    for (int i = 0; i < 40; ++i, velocity.y -= gravity * step_seconds) {
        const double length = glm::length(velocity) * step_seconds;
        const auto hit = length > 0
                             ? raycast(world, points.back(), velocity, length, Through::plants)
                             : std::nullopt;
        points.push_back(points.back() +
                         velocity * (hit ? step_seconds * hit->distance / length : step_seconds));
        if (!hit) continue;
        // On a slope the body's round foot rests a little higher than the point.
        Body there = body;
        for (there.feet = points.back();
             hit->normal.y > 0.6 && there.feet.y < points.back().y + 0.3; there.feet.y += 0.02) {
            if (is_embedded(world, there)) continue;
            sweep(world, there, {0, -0.02, 0});
            if (is_grounded(world, there)) landing = there.feet;
            break;
        }
        return;
    }
}

}  // namespace karst
