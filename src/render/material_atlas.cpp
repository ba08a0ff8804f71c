#include "render/material_atlas.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

#include "texture/patterns.hpp"
#include "texture/pictures.hpp"
#include "texture/relief.hpp"

namespace karst {
namespace {

constexpr std::size_t max_texels = std::size_t{48} << 20,
                      max_standalone_texels = std::size_t{4} << 20;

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
        case Pattern::ore:
        case Pattern::rock:
        case Pattern::ripples: return SurfaceParameters::mottled;
        case Pattern::leaves: return SurfaceParameters::mottled | SurfaceParameters::sways;
        case Pattern::blades:
        case Pattern::flower: return SurfaceParameters::sways;
        default: return 0;
    }
}

int number_of(Color c) { return c.r << 16 | c.g << 8 | c.b; }

using Images = std::vector<std::shared_ptr<const Image>>;

/// Of the least layer that holds it.
int side_for(const Image& image) {
    const auto longest = static_cast<unsigned>(std::max({image.width, image.height, pattern_side}));
    return std::min(static_cast<int>(std::bit_ceil(longest)), MaterialAtlas::max_side);
}

int side_for(const Images& images) {
    int side = pattern_side;
    for (const auto& image : images) side = std::max(side, side_for(*image));
    return side;
}

/// The side up to which textures count as small, so that the two arrays take the least memory.
int best_small_side(const Images& images) {
    const std::int64_t most = side_for(images);
    std::pair<std::int64_t, int> best(INT64_MAX, 0);
    for (int side = pattern_side; side <= most; side *= 2) {
        const auto fitting = std::ranges::count_if(
            images, [&](const auto& image) { return side_for(*image) <= side; });
        best = std::min(
            best, {fitting * side * side + (std::ssize(images) - fitting) * most * most, side});
    }
    return best.second;
}

std::vector<Image> mip_chain(const Image& own, int side) {
    std::vector<Image> chain = {resized(own, side)};
    // One that was only blown up needs no averaging until it is back at its own size.
    while ((side /= 2) > 0)
        chain.push_back(
            resized(side % own.width == 0 && side % own.height == 0 ? own : chain.back(), side));
    return chain;
}

/// Chains are taken from `known` where it has them, and some are kept in `kept`.
MaterialAtlas::TextureArray array_of(const Images& images, std::size_t most_texels, MipCache& known,
                                     MipCache& kept) {
    constexpr std::size_t most_kept_texels = std::size_t{4} << 20;
    if (images.empty()) return {{Image(1, 1)}};
    int side = side_for(images);
    while (images.size() * side * side > most_texels) side /= 2;
    MaterialAtlas::TextureArray levels(std::bit_width(static_cast<unsigned>(side)));
    for (const auto& image : images) {
        auto old = known.extract({image, side});
        std::vector<Image> chain = old ? std::move(old.mapped()) : mip_chain(*image, side);
        if (levels[0].size() * side * side < most_kept_texels) kept[{image, side}] = chain;
        for (std::size_t i = 0; i < levels.size(); ++i) levels[i].push_back(std::move(chain[i]));
    }
    return levels;
}

/// For one that lasts as long as the program.
std::shared_ptr<const Image> unowned(const Image& image) {
    return {std::shared_ptr<void>(), &image};
}

/// A surface's maps as one picture. Red and green are slopes as in Relief, blue is the emission and
/// alpha the gloss. `slopes` stands in for a missing normal map, if it is given.
Image packed_maps(const Surface& surface, const Image* slopes, bool emits) {
    int side = slopes != nullptr ? slopes->width : pattern_side;
    for (const auto& map : {surface.normal_map, surface.roughness_map, surface.emission_map})
        side = std::max(side, map ? side_for(*map) : 0);
    Image packed(side, side);
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            const auto texel = [&](const Image& map) {
                return map.at(x * map.width / side, y * map.height / side);
            };
            glm::vec3 values(0.5, 0.5, 0);
            if (surface.normal_map) {
                const Color c = texel(*surface.normal_map);
                const glm::vec3 normal = glm::vec3(c.r, c.g, c.b) / 127.5F - 1.F;
                values += glm::vec3(-normal.x, normal.y, 0) / std::max(normal.z, 0.2F) / 4.F;
            } else if (slopes != nullptr) {
                values = to_linear(texel(*slopes)) * glm::vec3(1, 1, 0);
            }
            if (surface.emission_map) {
                const glm::vec3 light = to_linear(texel(*surface.emission_map));
                values.b = std::max({light.r, light.g, light.b});
            } else if (emits) {
                values.b = 1;
            }
            packed.at(x, y) = to_color(glm::clamp(values, 0.F, 1.F));
            // Alpha 0 would count as a hole when it is shrunk.
            if (surface.roughness_map)
                packed.at(x, y).a =
                    static_cast<std::uint8_t>(std::max(255 - texel(*surface.roughness_map).g, 1));
        }
    }
    return packed;
}

/// Collects the different textures.
class Layers {
public:
    explicit Layers(bool has_maps) : has_maps_(has_maps) {}

    SurfaceParameters look_of(Surface surface, const MaterialInfo& material) {
        const bool smooth = material.shape == Shape::smooth;
        if (!has_maps_) surface.normal_map = surface.roughness_map = surface.emission_map = nullptr;
        const glm::vec3 color = to_linear(surface.color);
        SurfaceParameters look{.tint = glm::vec3(1),
                               .gloss = surface.roughness_map ? 1 : material.gloss,
                               .glow = material.glow,
                               .emission = material.emission(),
                               .mean = (color.r + color.g + color.b) / 3};
        // Surfaces of one colour share a grey texture, so that colours cost no layers.
        if (surface.picture || smooth || !uses_accent(surface.pattern)) {
            if (!surface.picture) look.tint = color / to_linear(Relief::grey);
            surface.color = Relief::grey;
            surface.accent.reset();
        }
        const auto [entry, is_new] = known_.try_emplace(
            {surface.picture.get(),
             surface.pattern,
             number_of(surface.color),
             surface.accent ? number_of(*surface.accent) : -1,
             smooth,
             {surface.normal_map.get(), surface.roughness_map.get(), surface.emission_map.get()},
             surface.has_maps() && material.emits()},
            static_cast<std::uint32_t>((smooth ? rock : blocks).size()));
        if (is_new && smooth) {
            const Relief& relief = relief_of(surface.picture ? Pattern::plain : surface.pattern);
            rock.push_back(surface.picture ? surface.picture : unowned(relief.tone));
            rock.push_back(surface.has_maps() ? std::make_shared<const Image>(packed_maps(
                                                    surface, &relief.slopes, material.emits()))
                                              : unowned(relief.slopes));
        } else if (is_new) {
            blocks.push_back(surface.picture
                                 ? surface.picture
                                 : std::make_shared<const Image>(draw_pattern(surface)));
            if (surface.has_maps()) {
                // The two must be of one size, so as to lie together in one array.
                const Image maps = packed_maps(surface, nullptr, material.emits());
                const int side = std::max(side_for(*blocks.back()), maps.width);
                blocks.back() = std::make_shared<const Image>(resized(*blocks.back(), side));
                blocks.push_back(std::make_shared<const Image>(resized(maps, side)));
            }
        }
        look.layer_and_flags =
            entry->second | flags_of(surface) |
            (surface.has_maps() ? SurfaceParameters::has_maps : 0U) |
            static_cast<std::uint32_t>(material.relief * SurfaceParameters::relief_steps)
                << SurfaceParameters::relief_shift;
        if (material.block || material.emits()) look.layer_and_flags &= ~SurfaceParameters::sways;
        return look;
    }

    Images rock, blocks;

private:
    bool has_maps_;  ///< The short shaders read none.
    std::map<std::tuple<const Image*, Pattern, int, int, bool, std::array<const Image*, 3>, bool>,
             std::uint32_t>
        known_;
};

}  // namespace

MaterialAtlas::MaterialAtlas(const MaterialTable& materials, bool is_standalone, MipCache* cache) {
    Layers layers(!is_standalone);
    for (const MaterialInfo& material : materials) {
        for (const Surface* surface : {&material.top, &material.side, &material.bottom})
            looks.push_back(material.variant > 0 ? SurfaceParameters(looks[looks.size() - 3])
                                                 : layers.look_of(*surface, material));
    }
    const int small_side = is_standalone ? max_side : best_small_side(layers.blocks);
    std::array<Images, 2> by_size;
    std::vector<std::uint32_t> places;
    for (const auto& image : layers.blocks) {
        const bool is_large = side_for(*image) > small_side;
        places.push_back(static_cast<std::uint32_t>(by_size[is_large ? 1 : 0].size()) |
                         (is_large ? SurfaceParameters::large : 0U));
        by_size[is_large ? 1 : 0].push_back(image);
    }
    for (std::size_t i = 0; i < looks.size(); ++i) {
        std::uint32_t& word = looks[i].layer_and_flags;
        if (!materials.is_smooth(static_cast<Material>(i / 3)))
            word = (word & ~0xffffU) | places[word & 0xffffU];
    }
    looks.resize(3 * (MaterialTable::limit + 1), looks[0]);
    MipCache none, kept;
    MipCache& known = cache != nullptr ? *cache : none;
    rock = array_of(layers.rock, max_texels, known, kept);
    small_blocks =
        array_of(by_size[0], is_standalone ? max_standalone_texels : max_texels, known, kept);
    large_blocks = array_of(by_size[1], max_texels, known, kept);
    known = std::move(kept);
}

}  // namespace karst
