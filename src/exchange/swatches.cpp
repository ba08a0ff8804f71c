#include "exchange/swatches.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "formats/png.hpp"
#include "texture/patterns.hpp"
#include "texture/pictures.hpp"

namespace karst {
namespace {

/// After this many swatches, stains have no texture and share 512 colours.
constexpr std::size_t most_exact = 1024;
constexpr int stained_side = 64;

float brightness(glm::vec3 linear) { return (linear.r + linear.g + linear.b) / 3; }

}  // namespace

std::string safe_name(std::string_view text) {
    std::string name = printable(text, 200);
    std::ranges::replace_if(
        name,
        [](unsigned char c) {
            return c < 128 && c != '-' && c != '.' && (c < '0' || c > '9') &&
                   ((c | 32) < 'a' || (c | 32) > 'z');
        },
        '_');
    return name;
}

std::size_t Swatches::index_of(MaterialKey key) {
    if (all_.size() >= most_exact && key.stain != Stain::none && key.material != Material::air &&
        !indices_.contains(key))
        key.stain =
            static_cast<Stain>((static_cast<std::uint32_t>(key.stain) & 0x1e0e0e0U) | 0x101010U);
    const auto [entry, is_new] = indices_.try_emplace(key, all_.size());
    if (is_new) all_.push_back(make(key));
    return entry->second;
}

Swatch Swatches::make(const MaterialKey& key) {
    if (key.material == Material::air) {
        const Color color = key.stain != Stain::none ? color_of(key.stain) : Color{255, 255, 255};
        std::string name =
            key.stain != Stain::none ? "color_" + color_text(color).substr(1) : "terrain";
        return {std::move(name), {to_linear(color), 1}, color};
    }
    const MaterialInfo& material = recipe_.materials[key.material];
    const Surface& surface = material.surface(key.facing);
    const bool is_stained = key.stain != Stain::none;
    Swatch swatch{.name = fmt::format("{}{}", material.plain_name(),
                                      std::array{"_top", "", "_bottom"}[key.facing]),
                  .bucket = recipe_.materials.bucket(key.material),
                  .emission = material.emission(),
                  .roughness = material.absorb || material.shape == Shape::liquid
                                   ? 0.15F
                                   : 1 - 0.7F * material.gloss};
    if (swatch.bucket == RenderBucket::cutout || swatch.bucket == RenderBucket::plant)
        swatch.roughness = 1;
    glm::vec3 tint(1);
    if (key.biome >= 0) {
        const Biome& biome = recipe_.biomes[key.biome];
        tint = glm::vec3(biome.tint->r, biome.tint->g, biome.tint->b) / 128.F;
        swatch.name += fmt::format("_{}", biome.name);
    }
    if (is_stained) swatch.name += color_text(color_of(key.stain));
    swatch.name = safe_name(swatch.name);
    while (!names_.insert(lower_case(swatch.name)).second)
        swatch.name += fmt::format("_{}", all_.size());

    const glm::vec3 own = to_linear(surface.color);
    const auto dyed = [&](glm::vec3 linear) {
        return glm::min(is_stained ? to_linear(color_of(key.stain)) *
                                         ((brightness(linear) + 0.01F) / (brightness(own) + 0.01F))
                                   : linear * tint,
                        1.F);
    };
    swatch.mean = to_color(dyed(own));
    bool has_alpha = false;
    if ((!surface.picture && surface.pattern == Pattern::plain) ||
        (is_stained && all_.size() >= most_exact)) {
        swatch.factor = {dyed(own), 1};
    } else {
        Image picture = picture_of(material, key.facing);
        if (is_stained && std::max(picture.width, picture.height) > stained_side)
            picture = resized(picture, stained_side);
        for (Color& pixel : picture.pixels) {
            const std::uint8_t alpha =
                swatch.bucket == RenderBucket::solid || swatch.bucket == RenderBucket::smooth
                    ? 255
                    : pixel.a;
            if (is_stained || key.biome >= 0) pixel = to_color(dyed(to_linear(pixel)));
            pixel.a = alpha;
            has_alpha = has_alpha || alpha < 255;
        }
        swatch.png = encode_png(picture);
    }
    if (!has_alpha && swatch.bucket == RenderBucket::glass) swatch.factor.a = 0.5F;
    if (!has_alpha && swatch.bucket == RenderBucket::liquid && !material.emits())
        swatch.factor.a = 0.7F;
    return swatch;
}

}  // namespace karst
