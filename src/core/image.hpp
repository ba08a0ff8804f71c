#pragma once
#include <cstddef>
#include <cstdint>
#include <vector>

namespace karst {

/// sRGB with straight alpha.
struct Color {
    std::uint8_t r = 0, g = 0, b = 0, a = 255;
    friend constexpr bool operator==(Color, Color) = default;
};

/// Rows from the top.
struct Image {
    int width = 0;
    int height = 0;
    std::vector<Color> pixels;

    Image() = default;
    Image(int columns, int rows)
        : width(columns), height(rows), pixels(static_cast<std::size_t>(columns) * rows) {}

    Color& at(int x, int y) { return pixels[static_cast<std::size_t>(y) * width + x]; }
    [[nodiscard]] Color at(int x, int y) const {
        return pixels[static_cast<std::size_t>(y) * width + x];
    }
};

}  // namespace karst
