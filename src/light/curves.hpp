// The functions of curves.glsl, which describes them.
#pragma once
#include <glm/vec3.hpp>

namespace karst::curves {

[[nodiscard]] glm::vec3 lamplight(glm::vec3 levels);
[[nodiscard]] float skylight(float level);
[[nodiscard]] float day_brightness(float sky, glm::vec3 ambient, glm::vec3 sun, float sunlit);
[[nodiscard]] float lamp_share(float sky, glm::vec3 ambient, glm::vec3 sun, float sunlit);

}  // namespace karst::curves
