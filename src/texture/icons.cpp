#include "texture/icons.hpp"

#include <glm/matrix.hpp>

#include "texture/patterns.hpp"
#include "texture/pictures.hpp"

namespace karst {
namespace {

/// With the states in which it is most easily known.
int variant_to_show(const BlockShape& block) {
    int variant = 0;
    for (const char* side : {"east", "west"})
        variant = block.with(variant, side, "true").value_or(variant);
    return variant;
}

class IconPainter {
public:
    /// It is to hold `bounds`, which are in steps.
    IconPainter(const MaterialInfo& material, ShapeBox bounds)
        : material_(material), middle_(glm::vec3(bounds.low + bounds.high) / 2.F) {
        for (int facing = 0; facing < 3; ++facing) {
            const Surface& surface = material.surface(facing);
            textures_[facing] =
                facing > 0 && surface == material.surface(facing - 1)
                    ? textures_[facing - 1]
                    : resized(surface.picture ? *surface.picture : draw_pattern(surface),
                              pattern_side);
        }
        const glm::vec3 size(bounds.high - bounds.low);
        zoom_ = (icon_side - 2) / std::max((size.x + size.z) * 0.43F + size.y, 22.F);
        std::ranges::fill(image.pixels, Color{0, 0, 0, 0});
    }

    /// `lift` is in steps.
    void paint(const ShapeFace& face, int lift) {
        if (normal_sign(face.face) < 0) return;
        const int right = width_axis(face.face), up = height_axis(face.face),
                  axis = normal_axis(face.face);
        const glm::mat3 unit(1);
        const glm::vec3 start = unit[axis] * static_cast<float>(shape_steps - face.trim.depth()) +
                                glm::vec3(0, lift, 0) - middle_;
        const glm::mat2 to_face = glm::inverse(glm::mat2(project(unit[right]), project(unit[up])));
        const Image& texture = textures_[face.trim.facing(face.face)];
        for (int y = 0; y < icon_side; ++y) {
            for (int x = 0; x < icon_side; ++x) {
                const glm::vec2 at =
                    to_face * (glm::vec2(x, y) + (0.5F - icon_side / 2.F) - project(start));
                if (std::min(at.x, at.y) < 0 || std::max(at.x, at.y) >= shape_steps) continue;
                const glm::ivec2 step(at);
                const float nearness = start.x + start.y + start.z + at.x + at.y;
                if ((face.area[step.y] >> step.x & 1) == 0 ||
                    nearness < nearest_[y * icon_side + x])
                    continue;
                const Color texel =
                    texture.at(step.x, axis == 1 ? step.y : shape_steps - 1 - step.y);
                if (texel.a == 0 && material_.absorb) continue;
                nearest_[y * icon_side + x] = nearness;
                Color& pixel = image.at(x, y) =
                    blend(texel, {0, 0, 0}, material_.emits() ? 0 : std::array{90, 0, 40}[axis]);
                pixel.a = material_.absorb ? std::max<std::uint8_t>(texel.a, 110) : 255;
            }
        }
    }

    Image image{icon_side, icon_side};

private:
    /// Pixels right and down, seen from above the south-east.
    [[nodiscard]] glm::vec2 project(glm::vec3 p) const {
        return glm::vec2((p.x - p.z) * 0.85F, (p.x + p.z) * 0.43F - p.y) * zoom_;
    }

    const MaterialInfo& material_;
    glm::vec3 middle_;
    float zoom_;
    std::array<Image, 3> textures_;
    std::vector<float> nearest_ = std::vector<float>(std::size_t{icon_side} * icon_side, -1e9F);
};

}  // namespace

Image draw_icon(const MaterialInfo& material) {
    if (material.shape == Shape::plant) return resized(picture_of(material, 1), icon_side);
    static const BlockShape cube({.parts = {{}}});
    const BlockShape& block = material.block ? *material.block : cube;
    const int variant = variant_to_show(block);
    ShapeBox bounds = block.variants()[variant].hull;
    if (block.is_tall) bounds.high.y += shape_steps;
    IconPainter painter(material, bounds);
    for (const ShapeFace& face : block.variants()[variant].faces) painter.paint(face, 0);
    if (const std::optional<int> upper = block.with(variant, "half", "upper")) {
        for (const ShapeFace& face : block.variants()[*upper].faces)
            painter.paint(face, shape_steps);
    }
    return std::move(painter.image);
}

}  // namespace karst
