// How bright light levels look, and how the eye answers them.
#pragma once
#include "light/chunk_light.hpp"
#include "light/daylight.hpp"
#include "voxel/atmosphere.hpp"

namespace karst {

/// The linear light that falls on something small among these levels, by the curves of
/// light/curves.glsl.
[[nodiscard]] glm::vec3 light_among(const Light& levels, const Atmosphere& air, double hour);

/// Auto-exposure: how far an eye has adapted to the light.
struct EyeAdaptation {
    static constexpr double max_exposure = 4;

    double exposure = 1;  ///< Multiplies all light.
    double daylight = 1;  ///< How much of the sky's light reaches the air round it, 0 to 1.

    /// After a long time among these levels.
    static EyeAdaptation settled(const Light& levels, const Atmosphere& air, double hour);
    /// Getting used to the dark takes seconds; to the light, a moment.
    void approach(const EyeAdaptation& goal, double seconds);
};

}  // namespace karst
