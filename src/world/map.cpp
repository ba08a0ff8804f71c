#include "world/map.hpp"

#include <fmt/core.h>

#include "core/color.hpp"
#include "terrain/survey.hpp"
#include "world/queries.hpp"

namespace karst {
namespace {

/// Lights the ground from the north-west, by how it rises over the few columns that way.
void shade_slopes(Image& image, const std::vector<double>& heights) {
    const auto height = [&](int x, int y) {
        return heights[static_cast<std::size_t>(y) * image.width + x];
    };
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            double rise = 0;
            for (int back = 1; back <= 4; ++back) {
                const int from_x = std::max(x - back, 0), from_y = std::max(y - back, 0);
                if (image.at(from_x, from_y).a != 0)
                    rise += (height(x, y) - height(from_x, from_y)) / back;
            }
            const double light = 1 + 0.5 * rise / (6 + std::abs(rise));
            image.at(x, y) = lit(image.at(x, y), light);
        }
    }
}

/// Blends the biomes' colours into those of the survey's places, but for liquids'.
void add_biomes(const Recipe& recipe, Survey& survey, std::span<Color> colors,
                const std::vector<bool>& is_liquid) {
    std::vector<glm::vec3> changes(colors.size());
    const auto vector = [](Color c) { return glm::vec3(c.r, c.g, c.b); };
    for (const Biome& biome : recipe.biomes) {
        const std::vector<double> shares = survey.columns().at(biome.share, 0);
        for (std::size_t i = 0; i < colors.size(); ++i)
            changes[i] += (vector(biome.color) - vector(colors[i])) * static_cast<float>(shares[i]);
    }
    for (std::size_t i = 0; i < colors.size(); ++i) {
        const glm::vec<3, std::uint8_t> mixed(vector(colors[i]) +
                                              changes[i] * (is_liquid[i] ? 0.25F : 0.6F));
        colors[i] = {mixed.r, mixed.g, mixed.b, colors[i].a};
    }
}

}  // namespace

Color lit(Color color, double light) {
    const auto scaled = [&](std::uint8_t part) {
        return static_cast<std::uint8_t>(std::min(part * light, 255.0));
    };
    return {scaled(color.r), scaled(color.g), scaled(color.b), color.a};
}

Image blank_map(std::int64_t width, std::int64_t height) {
    if (std::max(width, height) <= max_map_side)
        return {static_cast<int>(width), static_cast<int>(height)};
    throw InputError({},
                     fmt::format("the map would be {} x {} pixels, and the limit is {} a side",
                                 width, height, max_map_side),
                     "give a smaller --box, or a larger --scale");
}

Image draw_map(const World& world, const VoxelBox& box) {
    Image image = blank_map(box.size(0), box.size(2));
    std::vector<double> heights(image.pixels.size());
    const VoxelBox footprint{{box.min.x, 0, box.min.z}, {box.max.x, 0, box.max.z}};
    const std::vector<ChunkPos> tiles = list_chunks(footprint, max_query_chunks, "a map");
    const Recipe& recipe = world.recipe();
    Pooled<Survey> surveys([&] { return std::make_unique<Survey>(recipe, recipe.tape, 1); });
    world.in_parallel("mapping", tiles.size(), [&](std::size_t tile) {
        const auto tops = find_tops(world, tiles[tile].x, tiles[tile].z, box.min.y, box.max.y);
        std::vector<std::size_t> pixels;
        std::vector<Vec3> places;
        std::vector<Color> colors;
        std::vector<bool> is_liquid;
        footprint.clipped(voxels_of(tiles[tile])).for_each([&](VoxelPos p) {
            const ColumnTop top = tops[index_in_chunk(p)];
            pixels.push_back(static_cast<std::size_t>(p.z - box.min.z) * image.width +
                             (p.x - box.min.x));
            heights[pixels.back()] = top.y;
            places.push_back(corner_of(p) + 0.5);
            is_liquid.push_back(recipe.materials.is_liquid(top.material));
            colors.push_back(top.material == Material::air ? Color{0, 0, 0, 0}
                             : top.stain != Stain::none    ? color_of(top.stain)
                                                        : recipe.materials[top.material].top.color);
        });
        surveys.use([&](Survey& survey) {
            survey.set(places);
            add_biomes(recipe, survey, colors, is_liquid);
            return true;
        });
        for (std::size_t i = 0; i < pixels.size(); ++i) image.pixels[pixels[i]] = colors[i];
    });
    shade_slopes(image, heights);
    return image;
}

Image draw_overview(const World& world, const VoxelBox& box, int scale) {
    Image image = blank_map((box.size(0) + scale - 1) / scale, (box.size(2) + scale - 1) / scale);
    std::vector<double> heights(image.pixels.size());
    const Recipe& recipe = world.recipe();
    const Tape tape = recipe.tape.coarsened(scale);
    Pooled<Survey> surveys([&] { return std::make_unique<Survey>(recipe, tape, scale); });
    world.in_parallel("mapping", image.height, [&](std::size_t row) {
        surveys.use([&](Survey& survey) {
            std::vector<Vec3> places;
            for (int x = 0; x < image.width; ++x)
                places.push_back(corner_of(box.min) + (Vec3(x, 0, row) + 0.5) * (1.0 * scale));
            survey.set(places);
            std::vector<double> ground = survey.surface(box.min.y, box.max.y);
            const std::vector<double> at_top = survey.columns().at(recipe.solid, box.max.y + 1.0);
            for (std::size_t x = 0; x < places.size(); ++x) {
                if (at_top[x] > 0) ground[x] = box.max.y + 1.0;
                places[x].y = std::max<double>(ground[x], box.min.y);
            }
            survey.set(places);
            const std::vector<Glimpsed> looks = survey.looks(std::vector<double>(places.size()));
            const std::span colors =
                std::span(image.pixels).subspan(row * image.width, image.width);
            std::vector<bool> is_liquid;
            for (std::size_t x = 0; x < places.size(); ++x) {
                const Glimpsed& look = looks[x];
                is_liquid.push_back(recipe.flood && look.sea_depth > 0);
                heights[row * image.width + x] =
                    (places[x].y + std::max(look.sea_depth, 0.0)) / scale * 2;
                colors[x] = recipe.flood && is_liquid[x]
                                ? lit(recipe.materials[recipe.flood->material].top.color,
                                      0.6 + 0.5 * std::exp(-look.sea_depth / 16))
                            : std::isfinite(ground[x])
                                ? to_color(glm::mix(look.top, look.canopy, look.cover))
                                : Color{0, 0, 0, 0};
            }
            add_biomes(recipe, survey, colors, is_liquid);
            return true;
        });
    });
    shade_slopes(image, heights);
    return image;
}

}  // namespace karst
