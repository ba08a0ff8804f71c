#include "light/daylight.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "core/color.hpp"

namespace karst {

Daylight daylight_at(double hour) {
    using glm::vec3;
    const auto angle = static_cast<float>(glm::radians((hour - 6) * 15));
    const vec3 sun =
        glm::normalize(vec3(glm::cos(angle), glm::sin(angle) * 0.8F, glm::sin(angle) * 0.6F));
    const float risen = glm::smoothstep(-0.22F, 0.04F, sun.y),
                high = glm::smoothstep(0.F, 0.45F, sun.y);
    const auto blend = [&](vec3 night, vec3 dusk, vec3 day) {
        return glm::mix(night, glm::mix(dusk, day, high), risen);
    };

    const bool by_sun = sun.y > -0.08F;
    const vec3 direct = by_sun ? glm::mix(vec3(1.5, 0.68, 0.24), vec3(1.3, 1.14, 0.88), high) *
                                     glm::smoothstep(-0.08F, 0.08F, sun.y)
                               : vec3(0.035, 0.05, 0.09) * glm::smoothstep(0.08F, 0.3F, -sun.y);
    return {.towards_light = by_sun ? sun : -sun,
            .towards_sun = sun,
            .direct = direct,
            .ambient = blend({0.014, 0.021, 0.045}, {0.2, 0.22, 0.33}, {0.3, 0.39, 0.55}),
            .zenith = blend({0.0008, 0.0016, 0.006}, {0.04, 0.11, 0.34}, {0.07, 0.24, 0.72}),
            .horizon = blend({0.005, 0.008, 0.018}, {0.46, 0.37, 0.38}, {0.54, 0.7, 0.9})};
}

float rain_in(const Atmosphere& air, double hour) {
    const auto [from, until] = air.rain;
    if (!air.sky || from == until) return 0;
    if (until - from >= 24) return 1;
    constexpr double onset_hours = 0.25;
    const double since = glm::mod(hour - from, 24.0), length = glm::mod(until - from, 24.0);
    return static_cast<float>(
        glm::smoothstep(0.0, std::min(onset_hours, length / 2), std::min(since, length - since)));
}

float mist_in(const Atmosphere& air, double hour) {
    if (!air.sky) return 0;
    const double part = 0.06 +
                        0.94 * (1 - glm::smoothstep(6.5, 10.5, hour)) *
                            (0.6 + 0.4 * glm::smoothstep(2.0, 5.0, hour)) +
                        0.94 * 0.6 * glm::smoothstep(15.5, 22.0, hour);
    return static_cast<float>(0.0026 * (air.mist * part + 0.7 * rain_in(air, hour)));
}

Daylight daylight_in(const Atmosphere& air, double hour) {
    if (air.sky) {
        Daylight day = daylight_at(hour);
        const float rain = rain_in(air, hour);
        const auto greyed = [&](glm::vec3 color, glm::vec3 like, float share) {
            return glm::mix(color, glm::vec3(0.9, 1, 1.12) * (like.g * share), 0.85F * rain);
        };
        day.direct *= 1 - 0.92F * rain;
        day.ambient = greyed(day.ambient, day.ambient, 1);
        day.zenith = greyed(day.zenith, day.horizon, 0.42F);
        day.horizon = greyed(day.horizon, day.horizon, 0.58F);
        return day;
    }
    return {{0, 1, 0},          {0, 1, 0},         {}, to_linear(air.ambient),
            to_linear(air.fog), to_linear(air.fog)};
}

glm::vec3 extinction_of(const Atmosphere& air) {
    // Air scatters blue the most.
    return air.sky ? 1.F / glm::vec3(14000, 11000, 7500)
                   : glm::vec3(1 / static_cast<float>(air.fog_distance));
}

}  // namespace karst
