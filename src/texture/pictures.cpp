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

}  // namespace karst
