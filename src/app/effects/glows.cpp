#include "app/effects/glows.hpp"

namespace karst {

void light_with(std::vector<Glow> glows, const ChunkSource& world, Frame& frame) {
    // The rest are for what the player holds, and for a blast.
    constexpr std::size_t most = MovingLight::limit - 3;
    constexpr double farthest = 56, fade_metres = 4;
    const auto away = [&](const Glow& glow) {
        return glm::distance(glow.position, frame.cameras[0].eye);
    };
    std::ranges::sort(glows, {}, away);
    const double edge = glows.size() > most ? std::min(away(glows[most]), farthest) : farthest;
    for (std::size_t i = 0; i < std::min(glows.size(), most) && away(glows[i]) <= edge; ++i) {
        const double fading = std::min((edge - away(glows[i])) / fade_metres, 1.0);
        // In a heap of them all are as near, and the first must not fade.
        const double part = i < 2 && edge < farthest ? 1 : fading;
        frame.lights.emplace_back(world, glows[i].position,
                                  glows[i].color * static_cast<float>(part));
    }
}

}  // namespace karst
