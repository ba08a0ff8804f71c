#include "core/color.hpp"

#include <array>
#include <cmath>
#include <glm/common.hpp>

namespace karst {

glm::vec3 to_linear(Color color) {
    static const auto table = [] {
        std::array<float, 256> values{};
        for (std::size_t i = 0; i < values.size(); ++i) {
            const float v = static_cast<float>(i) / 255;
            values[i] = v <= 0.04045F ? v / 12.92F : std::pow((v + 0.055F) / 1.055F, 2.4F);
        }
        return values;
    }();
    return {table[color.r], table[color.g], table[color.b]};
}

std::uint8_t to_srgb(float linear) {
    const float curved =
        linear <= 0.0031308F ? linear * 12.92F : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
    return static_cast<std::uint8_t>(std::lround(glm::clamp(curved, 0.F, 1.F) * 255));
}

Color to_color(glm::vec3 linear) {
    return {to_srgb(linear.r), to_srgb(linear.g), to_srgb(linear.b)};
}

}  // namespace karst
