// Between sRGB and linear light.
#pragma once
#include <glm/vec3.hpp>

#include "core/image.hpp"

namespace karst {

[[nodiscard]] glm::vec3 to_linear(Color color);
[[nodiscard]] Color to_color(glm::vec3 linear);

/// `part` 256ths of the way from `a` to `b`. In whole numbers, so that terrain may depend on it.
constexpr Color blend(Color a, Color b, int part) {
    const auto channel = [&](int from, int to) {
        return static_cast<std::uint8_t>((from * (256 - part) + to * part + 128) / 256);
    };
    return {channel(a.r, b.r), channel(a.g, b.g), channel(a.b, b.b)};
}

}  // namespace karst
