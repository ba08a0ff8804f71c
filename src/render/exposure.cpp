#include "render/exposure.hpp"

#include <cmath>
#include <glm/exponential.hpp>
#include <glm/geometric.hpp>

#include "core/color.hpp"

namespace karst {
namespace {

float daylight_of(const Light& levels) {
    return std::max(std::exp2((levels[3] - max_light) / 4.F) * 1.0047F - 0.0047F, 0.F);
}

glm::vec3 lamplight_of(const Light& levels) {
    const float most = std::max({levels[0], levels[1], levels[2]});
    return 9 * std::exp2((most - max_light) / 3) *
           (glm::exp2((glm::vec3(levels[0], levels[1], levels[2]) - most) / 4.F) -
            std::exp2(-most / 4));
}

}  // namespace

glm::vec3 light_among(const Light& levels, const Atmosphere& air, double hour) {
    const Daylight day = daylight_at(hour);
    return lamplight_of(levels) + (air.sky ? (day.ambient + day.direct * 0.5F) * daylight_of(levels)
                                           : to_linear(air.ambient));
}

Adaptation Adaptation::settled(const Light& levels, const Atmosphere& air, double hour) {
    constexpr double comfortable = 0.16, head_lamp = 0.1;
    const double luminance = glm::dot(light_among(levels, air, hour), glm::vec3(0.3, 0.55, 0.15)) +
                             (air.lamp ? head_lamp : 0);
    return {std::clamp(std::sqrt(comfortable / (luminance + 1e-6)), 1.0, max_exposure),
            air.sky ? daylight_of(levels) : 1};
}

void Adaptation::approach(const Adaptation& goal, double seconds) {
    const double part = 1 - std::exp(-seconds / (goal.exposure > exposure ? 1.5 : 0.4));
    exposure *= std::pow(goal.exposure / exposure, part);
    daylight += (goal.daylight - daylight) * part;
}

}  // namespace karst
