#include "render/material_atlas.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

#include "render/patterns.hpp"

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
            return SurfaceLook::mottled | SurfaceLook::shuffle_x | SurfaceLook::shuffle_y;
        case Pattern::fringe: return SurfaceLook::mottled | SurfaceLook::shuffle_x;
        case Pattern::ore: return SurfaceLook::mottled;
        default: return 0;
    }
}

int number_of(Color c) { return c.r << 16 | c.g << 8 | c.b; }

}  // namespace

MaterialAtlas::MaterialAtlas(const MaterialTable& materials) {
    std::vector<std::shared_ptr<const Image>> layers;
    std::map<std::tuple<const Image*, Pattern, int, int>, std::uint32_t> known;
    int side = pattern_side;
    for (const MaterialInfo& material : materials) {
        for (Surface surface : {material.top, material.side, material.bottom}) {
            // Surfaces of one colour share a grey texture, so that colours cost no layers.
            glm::vec3 tint(1);
            if (surface.picture || !uses_accent(surface.pattern)) {
                constexpr Color grey{170, 170, 170};
                if (!surface.picture) tint = to_linear(surface.color) / to_linear(grey);
                surface.color = grey;
                surface.accent.reset();
            }
            const auto [entry, is_new] =
                known.try_emplace({surface.picture.get(), surface.pattern, number_of(surface.color),
                                   surface.accent ? number_of(*surface.accent) : -1},
                                  static_cast<std::uint32_t>(layers.size()));
            if (is_new) {
                layers.push_back(surface.picture
                                     ? surface.picture
                                     : std::make_shared<const Image>(draw_pattern(surface)));
                side = std::max({side, layers.back()->width, layers.back()->height});
            }
            looks.push_back({tint, entry->second | flags_of(surface)});
        }
    }
    side = std::min(static_cast<int>(std::bit_ceil(static_cast<unsigned>(side))), max_side);
    while (layers.size() * side * side > max_texels) side /= 2;

    levels.emplace_back();
    for (const auto& layer : layers) levels[0].push_back(resized(*layer, side));
    while ((side /= 2) > 0) {
        std::vector<Image> smaller;
        for (const Image& layer : levels.back()) smaller.push_back(resized(layer, side));
        levels.push_back(std::move(smaller));
    }
}

}  // namespace karst
