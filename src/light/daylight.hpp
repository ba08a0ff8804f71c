#pragma once
#include <glm/vec3.hpp>

#include "voxel/atmosphere.hpp"

namespace karst {

/// The light of the sky at one time of day. Colours are linear.
struct Daylight {
    glm::vec3 towards_light;  ///< The sun, or at night the moon.
    glm::vec3 towards_sun;
    glm::vec3 direct, ambient, zenith, horizon;
};

/// The sun rises in the east at 6 and sets at 18.
[[nodiscard]] Daylight daylight_at(double hour);
/// How hard it rains or snows, from 0 to 1.
[[nodiscard]] float rain_in(const Atmosphere& air, double hour);
/// What a metre of the mist on a valley's floor hides. It burns off in the morning.
[[nodiscard]] float mist_in(const Atmosphere& air, double hour);
/// The sky's light under any rain, or in a world with no sky its ambient light and fog.
[[nodiscard]] Daylight daylight_in(const Atmosphere& air, double hour);
/// The rate at which the air takes red, green and blue, for each metre.
[[nodiscard]] glm::vec3 extinction_of(const Atmosphere& air);

}  // namespace karst
