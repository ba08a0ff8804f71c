// Between sRGB and linear light.
#pragma once
#include <algorithm>
#include <array>
#include <glm/vec3.hpp>

#include "core/image.hpp"

namespace karst {

[[nodiscard]] glm::vec3 to_linear(Color color);
[[nodiscard]] std::uint8_t to_srgb(float linear);
[[nodiscard]] Color to_color(glm::vec3 linear);

/// Roughly that of an emitter's light, with its brightest channel full. In whole numbers, as
/// terrain may depend on it.
constexpr Color color_of_light(const std::array<std::uint8_t, 3>& levels) {
    const auto part = [&](std::size_t i) {
        return static_cast<std::uint8_t>(
            std::max(255 - 14 * (std::ranges::max(levels) - levels[i]), 40));
    };
    return {part(0), part(1), part(2)};
}

/// `part` 256ths of the way from `a` to `b`. In whole numbers, so that terrain may depend on it.
constexpr Color blend(Color a, Color b, int part) {
    const auto channel = [&](int from, int to) {
        return static_cast<std::uint8_t>((from * (256 - part) + to * part + 128) / 256);
    };
    return {channel(a.r, b.r), channel(a.g, b.g), channel(a.b, b.b)};
}

}  // namespace karst
