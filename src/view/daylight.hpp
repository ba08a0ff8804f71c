#pragma once
#include <glm/vec3.hpp>

namespace karst {

/// The light of the sky at one time of day. Colours are linear.
struct Daylight {
    glm::vec3 towards_light;  ///< The sun, or at night the moon.
    glm::vec3 towards_sun;
    glm::vec3 direct, ambient, zenith, horizon;
};

/// The sun rises in the east at 6 and sets at 18.
[[nodiscard]] Daylight daylight_at(double hour);

}  // namespace karst
