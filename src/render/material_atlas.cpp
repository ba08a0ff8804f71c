#include "render/material_atlas.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

#include "texture/patterns.hpp"
#include "texture/pictures.hpp"
#include "texture/relief.hpp"

namespace karst {
namespace {

constexpr std::size_t max_texels = std::size_t{48} << 20;

std::uint32_t flags_of(const Surface& surface) {
    if (surface.picture) return 0;
    switch (surface.pattern) {
        case Pattern::grain:
        case Pattern::grass:
        case Pattern::soil:
        case Pattern::stone:
            return SurfaceParameters::mottled | SurfaceParameters::shuffle_x |
                   SurfaceParameters::shuffle_y;
        case Pattern::fringe: return SurfaceParameters::mottled | SurfaceParameters::shuffle_x;
        case Pattern::lava: return SurfaceParameters::molten;
        case Pattern::masonry:
        case Pattern::tiles:
        case Pattern::leaves:
        case Pattern::ore:
        case Pattern::rock:
        case Pattern::ripples: return SurfaceParameters::mottled;
        default: return 0;
    }
}

int number_of(Color c) { return c.r << 16 | c.g << 8 | c.b; }

/// Collects the different textures.
class Layers {
public:
    SurfaceParameters look_of(Surface surface, const MaterialInfo& material) {
        const bool smooth = material.shape == Shape::smooth;
        const glm::vec3 color = to_linear(surface.color);
        SurfaceParameters look{.tint = glm::vec3(1),
                               .gloss = material.gloss,
                               .glow = material.glow,
                               .emission = material.emission(),
                               .mean = (color.r + color.g + color.b) / 3};
        // Surfaces of one colour share a grey texture, so that colours cost no layers.
        if (surface.picture || smooth || !uses_accent(surface.pattern)) {
            if (!surface.picture) look.tint = color / to_linear(Relief::grey);
            surface.color = Relief::grey;
            surface.accent.reset();
        }
        const auto [entry, is_new] =
            known_.try_emplace({surface.picture.get(), surface.pattern, number_of(surface.color),
                                surface.accent ? number_of(*surface.accent) : -1, smooth},
                               static_cast<std::uint32_t>(images.size()));
        if (is_new) {
            const Relief* relief =
                smooth ? &relief_of(surface.picture ? Pattern::plain : surface.pattern) : nullptr;
            images.push_back(surface.picture ? surface.picture
                                             : std::make_shared<const Image>(
                                                   smooth ? relief->tone : draw_pattern(surface)));
            if (smooth) images.push_back(std::make_shared<const Image>(relief->slopes));
        }
        look.layer_and_flags = entry->second | flags_of(surface);
        return look;
    }

    std::vector<std::shared_ptr<const Image>> images;

private:
    std::map<std::tuple<const Image*, Pattern, int, int, bool>, std::uint32_t> known_;
};

}  // namespace

MaterialAtlas::MaterialAtlas(const MaterialTable& materials) {
    Layers layers;
    for (const MaterialInfo& material : materials) {
        for (const Surface* surface : {&material.top, &material.side, &material.bottom})
            looks.push_back(material.variant > 0 ? SurfaceParameters(looks[looks.size() - 3])
                                                 : layers.look_of(*surface, material));
    }
    looks.resize(3 * (MaterialTable::limit + 1), looks[0]);

    int side = pattern_side;
    for (const auto& image : layers.images) side = std::max({side, image->width, image->height});
    side = std::min(static_cast<int>(std::bit_ceil(static_cast<unsigned>(side))), max_side);
    while (layers.images.size() * side * side > max_texels) side /= 2;

    levels.emplace_back();
    for (const auto& image : layers.images) levels[0].push_back(resized(*image, side));
    while ((side /= 2) > 0) {
        std::vector<Image> smaller;
        for (std::size_t i = 0; i < layers.images.size(); ++i) {
            // One that was only blown up needs no averaging until it is back at its own size.
            const Image& own = *layers.images[i];
            smaller.push_back(resized(
                side % own.width == 0 && side % own.height == 0 ? own : levels.back()[i], side));
        }
        levels.push_back(std::move(smaller));
    }
}

}  // namespace karst
