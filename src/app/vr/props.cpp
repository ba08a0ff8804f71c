#include "app/vr/props.hpp"

#include "app/effects/boxes.hpp"
#include "core/color.hpp"

namespace karst {

void Props::box(const Pose& pose, Vec3 centre, Vec3 size, glm::vec3 color) const {
    frame_.props.push_back(box_at(pose, centre * size_, size * size_,
                                  color / static_cast<float>(frame_.eye.exposure)));
}

void Props::rod(Vec3 from, Vec3 to, double width, glm::vec3 color) const {
    frame_.props.push_back(
        rod_between(from, to, width * size_, color / static_cast<float>(frame_.eye.exposure)));
}

void Props::detector(const Pose& aim, double signal, double flash, Color color) const {
    constexpr int bars = 8;
    const glm::vec3 lit = to_linear(color) * static_cast<float>(0.5 + 4 * flash);
    for (int i = 0; i < bars; ++i)
        box(aim, {0, 0.008, -0.006 - 0.009 * i}, {0.012 + 0.004 * i, 0.006, 0.006},
            i <= signal * bars ? lit : glm::vec3(0.03F));
}

void Props::controller(const Pose& aim, bool pulled, std::optional<Material> sample) const {
    const glm::vec3 shell(0.42, 0.44, 0.48), dark(0.05, 0.055, 0.065);
    box(aim, {0, 0, 0.04}, {0.05, 0.022, 0.08}, shell);
    box(aim, {0, 0.016, 0.045}, {0.014, 0.012, 0.014}, dark);
    box(aim, {0, -0.022, pulled ? 0.034 : 0.022}, {0.014, 0.024, 0.008}, {0.9, 0.55, 0.12});
    box({aim.at({0, -0.008, 0.06}), aim.rotation * glm::angleAxis(0.7, Vec3(1, 0, 0))},
        {0, 0, 0.05}, {0.032, 0.032, 0.1}, dark * 2.F);
    if (sample)
        box(aim, {0, 0.026, 0.012}, Vec3(0.022), to_linear(world_.materials()[*sample].top.color));
}

void Props::torch(const Pose& aim) const {
    const Vec3 flame = aim.at({0, 0.16, -0.1});
    const auto flicker = static_cast<float>(1 + 0.05 * std::sin(frame_.seconds * 11) +
                                            0.04 * std::sin(frame_.seconds * 17.3));
    rod(aim.at({0, -0.04, 0.05}), flame, 0.024, {0.16, 0.08, 0.03});
    box({flame}, {0, 0.025, 0}, {0.045, 0.06, 0.045}, {3, 1.1, 0.15});
    box({flame}, {0, 0.07, 0}, {0.024, 0.04 * flicker, 0.024}, {4, 2.4, 0.6});
    // First, so that flares cannot crowd it out.
    frame_.lights.emplace(frame_.lights.begin(), world_.chunks().resident(), flame,
                          glm::vec3(2.2, 1.2, 0.5) * flicker);
}

void Props::arc(std::span<const Vec3> points, std::optional<Vec3> landing) const {
    const glm::vec3 color = landing ? glm::vec3(0.2, 0.9, 0.8) : glm::vec3(0.9, 0.15, 0.1);
    for (std::size_t i = 1; i < points.size(); ++i)
        rod(points[i - 1], glm::mix(points[i - 1], points[i], 0.75), 0.012, color);
    for (int side = 0; side < 8 && landing; ++side)
        box(Pose::looking(*landing, {side * 45.0, 0}), {0, 0.03, -0.3}, {0.26, 0.03, 0.03}, color);
}

}  // namespace karst
