#include "view/exposure.hpp"

#include <cmath>
#include <glm/exponential.hpp>
#include <glm/geometric.hpp>

#include "core/color.hpp"
#include "light/curves.hpp"

namespace karst {

glm::vec3 light_among(const Light& levels, const Atmosphere& air, double hour) {
    const glm::vec3 lamps = curves::lamplight({levels[0], levels[1], levels[2]});
    if (!air.sky) return lamps + to_linear(air.ambient);
    const Daylight day = daylight_in(air, hour);
    const float sky = curves::skylight(levels[3]);
    return lamps * curves::lamp_share(sky, day.ambient, day.direct, 0) +
           (day.ambient + day.direct * 0.5F) * sky;
}

EyeAdaptation EyeAdaptation::settled(const Light& levels, const Atmosphere& air, double hour) {
    constexpr double comfortable = 0.16, head_lamp = 0.1;
    const auto luminance_of = [&](const Light& light) -> double {
        return glm::dot(light_among(light, air, hour), glm::vec3(0.3, 0.55, 0.15));
    };
    const double all = luminance_of(levels), luminance = all + (air.lamp ? head_lamp : 0);
    // Only lamps are ever bright enough to make it close further than it is by day.
    constexpr double dazzling = 0.5, least = 0.45;
    const double lamps = all - luminance_of({0, 0, 0, levels[3]});
    return {std::clamp(std::sqrt(comfortable / (luminance + 1e-6)), 1.0, max_exposure) *
                std::clamp(std::sqrt(dazzling / (lamps + 1e-6)), least, 1.0),
            air.sky ? curves::skylight(levels[3]) : 1};
}

void EyeAdaptation::approach(const EyeAdaptation& goal, double seconds) {
    const double part = 1 - std::exp(-seconds / (goal.exposure > exposure ? 1.5 : 0.4));
    exposure *= std::pow(goal.exposure / exposure, part);
    daylight += (goal.daylight - daylight) * part;
}

}  // namespace karst
