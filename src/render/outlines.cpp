#include "render/outlines.hpp"

#include <numbers>

namespace karst {

std::vector<GpuBox> outlines_of(const Uniforms& frame) {
    std::vector<GpuBox> rods;
    // `along` and `across` are half of its length, and a direction at right angles to that.
    const auto add_rod = [&](glm::vec3 centre, glm::vec3 along, glm::vec3 across, glm::vec3 color) {
        const float radius =
            std::max(glm::distance(centre, glm::vec3(frame.viewer)) * frame.pixel_angle, 0.004F);
        rods.push_back(
            {centre,
             color / frame.exposure,
             {along, across * radius, glm::cross(glm::normalize(along), across) * radius}});
    };
    const glm::mat3 axes(1);
    const auto add_box = [&](glm::vec3 centre, glm::vec3 half, glm::vec3 color) {
        for (int edge = 0; edge < 12; ++edge) {
            const int axis = edge / 4;
            const glm::vec3 first = axes[(axis + 1) % 3], second = axes[(axis + 2) % 3];
            add_rod(centre + half * (edge % 2 == 0 ? first : -first) +
                        half * (edge % 4 < 2 ? second : -second),
                    half * axes[axis], first, color);
        }
    };
    if (frame.highlight.w != 0)
        add_box(glm::vec3(frame.highlight) + 0.5F, glm::vec3(0.5F), glm::vec3(1));
    if (frame.brush_centre.w == 0) return rods;

    const glm::vec3 gold(1.2F, 0.95F, 0.4F), centre(frame.brush_centre), half(frame.brush_size);
    if (half != glm::vec3(0)) add_box(centre, half, gold);
    constexpr int sides = 32;
    constexpr float step = 2 * std::numbers::pi_v<float> / sides;
    for (int i = 0; i < 3 * sides && half == glm::vec3(0); ++i) {
        const int axis = i / sides;
        const float angle = step * static_cast<float>(i);
        const glm::vec3 out =
            axes[(axis + 1) % 3] * std::cos(angle) + axes[(axis + 2) % 3] * std::sin(angle);
        add_rod(centre + out * frame.brush_size.w,
                glm::cross(axes[axis], out) * (frame.brush_size.w * step / 2), out, gold);
    }
    return rods;
}

}  // namespace karst
