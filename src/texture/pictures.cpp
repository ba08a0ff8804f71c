#include "texture/pictures.hpp"

#include "texture/patterns.hpp"
#include "texture/relief.hpp"

namespace karst {

Image picture_of(const MaterialInfo& material, int facing) {
    const Surface& surface = material.surface(facing);
    if (surface.picture) return *surface.picture;
    if (material.shape != Shape::smooth) return draw_pattern(surface);
    Image picture = relief_of(surface.pattern).tone;
    const glm::vec3 tint = to_linear(surface.color) / to_linear(Relief::grey);
    for (Color& pixel : picture.pixels) pixel = to_color(to_linear(pixel) * tint);
    return picture;
}

Image resized(const Image& from, int side) {
    if (from.width == side && from.height == side) return from;
    Image to(side, side);
    for (int y = 0; y < side; ++y) {
        const int top = y * from.height / side,
                  bottom = std::max((y + 1) * from.height / side, top + 1);
        for (int x = 0; x < side; ++x) {
            const int left = x * from.width / side,
                      right = std::max((x + 1) * from.width / side, left + 1);
            if (right == left + 1 && bottom == top + 1) {
                to.at(x, y) = from.at(left, top);
                continue;
            }
            glm::vec3 sum(0);
            float weights = 0;
            int alpha = 0;
            for (int j = top; j < bottom; ++j) {
                for (int i = left; i < right; ++i) {
                    // A hole lends its colour only where there is nothing else.
                    const float weight = from.at(i, j).a == 0 ? 1e-3F : 1;
                    sum += to_linear(from.at(i, j)) * weight;
                    weights += weight;
                    alpha += from.at(i, j).a;
                }
            }
            to.at(x, y) = to_color(sum / weights);
            to.at(x, y).a = static_cast<std::uint8_t>(alpha / ((bottom - top) * (right - left)));
        }
    }
    return to;
}

}  // namespace karst
