#include "app/boxes.hpp"

namespace karst {

Chip box_at(const Pose& pose, Vec3 centre, Vec3 size, glm::vec3 color) {
    glm::mat3 half_sides = glm::mat3_cast(pose.turn);
    for (int axis = 0; axis < 3; ++axis) half_sides[axis] *= static_cast<float>(size[axis] / 2);
    return {pose.at(centre), half_sides, color};
}

Chip rod_between(Vec3 from, Vec3 to, double width, glm::vec3 color) {
    const double length = glm::distance(from, to);
    const Vec3 way = length > 1e-4 ? (to - from) / length : Vec3(0, 0, -1);
    return box_at(
        {from, glm::quatLookAt(way, std::abs(way.y) < 0.9 ? Vec3(0, 1, 0) : Vec3(1, 0, 0))},
        {0, 0, -length / 2}, {width, width, length}, color);
}

Chip tumbled(Vec3 centre, double size, double turn, glm::vec3 color) {
    return box_at({centre, glm::dquat(Vec3(turn, turn, 0))}, {}, Vec3(size), color);
}

void light_with(std::vector<Glow> glows, const World& world, Frame& frame) {
    // The rest are for what the player holds, and for a blast.
    constexpr std::size_t most = MovingLight::limit - 3;
    constexpr double farthest = 56, fade_metres = 4;
    const auto away = [&](const Glow& glow) {
        return glm::distance(glow.place, frame.cameras[0].eye);
    };
    std::ranges::sort(glows, {}, away);
    const double edge = glows.size() > most ? std::min(away(glows[most]), farthest) : farthest;
    for (std::size_t i = 0; i < std::min(glows.size(), most) && away(glows[i]) <= edge; ++i) {
        const double fading = std::min((edge - away(glows[i])) / fade_metres, 1.0);
        // In a heap of them all are as near, and the first must not fade.
        const double part = i < 2 && edge < farthest ? 1 : fading;
        frame.lights.emplace_back(world, glows[i].place, glows[i].color * static_cast<float>(part));
    }
}

}  // namespace karst
