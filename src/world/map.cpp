#include "world/map.hpp"

#include <fmt/core.h>

#include "core/color.hpp"
#include "terrain/site_planner.hpp"
#include "terrain/terrain_sampler.hpp"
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

constexpr float biome_on_ground = 0.6F, biome_on_liquid = 0.25F;

Color color_of(const ColumnTop& top, const MaterialTable& materials) {
    return top.material == Material::air ? Color{0, 0, 0, 0}
           : top.stain != Stain::none    ? karst::color_of(top.stain)
                                         : materials[top.material].top.color;
}

/// Tells whether an edit has changed what a column of one chunk's footprint shows from above.
class EditFinder {
public:
    explicit EditFinder(const World& world) : world_(world) {}

    [[nodiscard]] bool is_built(VoxelPos column, const ColumnTop& top) {
        const VoxelPos p{column.x, top.y, column.z};
        const Chunk* before = top.material != Material::air ? untouched(p) : nullptr;
        return before != nullptr &&
               (before->at(index_in_chunk(p)) != top.material ||
                (top.stain != Stain::none && before->stain(index_in_chunk(p)) != top.stain));
    }
    [[nodiscard]] bool is_dug(VoxelPos column, const ColumnTop& top) {
        const VoxelPos above{column.x, top.y + 1, column.z};
        const Chunk* before = top.material != Material::air ? untouched(above) : nullptr;
        const Material was = before != nullptr ? before->at(index_in_chunk(above)) : Material::air;
        return was != Material::air && !world_.materials().is_plant(was) && was != world_.at(above);
    }

private:
    /// Null if the chunk is not edited.
    const Chunk* untouched(VoxelPos p) {
        const auto [entry, is_new] = known_.try_emplace(chunk_of(p));
        if (is_new && world_.chunks().is_edited(entry->first))
            entry->second = world_.chunks().untouched(entry->first);
        return entry->second.get();
    }

    const World& world_;
    ChunkMap known_;
};

/// Lays over an overview the mean colour and height of each pixel's edited columns.
void draw_edits(const World& world, const VoxelBox& box, int scale, Image& image,
                std::vector<double>& heights) {
    std::set<std::pair<std::int32_t, std::int32_t>> footprints;
    for (const ChunkPos pos : world.chunks().edited(chunks_of(box)))
        footprints.emplace(pos.x, pos.z);
    const std::vector tiles(footprints.begin(), footprints.end());
    struct Sum {
        glm::i64vec4 color_and_height{0};
        std::int64_t columns = 0;
    };
    std::unordered_map<std::size_t, Sum> sums;
    std::mutex mutex;
    world.editor().in_parallel("mapping edits", tiles.size(), [&](std::size_t tile) {
        const auto [x, z] = tiles[tile];
        const auto tops = find_tops(world, x, z, box.min.y, box.max.y);
        EditFinder finder(world);
        const VoxelBox footprint{{box.min.x, 0, box.min.z}, {box.max.x, 0, box.max.z}};
        footprint.clipped(voxels_of({x, 0, z})).for_each([&](VoxelPos p) {
            const ColumnTop& top = tops[index_in_chunk(p)];
            if (!finder.is_built(p, top) && !finder.is_dug(p, top)) return;
            const Color color = color_of(top, world.materials());
            const std::lock_guard lock(mutex);
            Sum& sum = sums[(std::int64_t{p.z} - box.min.z) / scale * image.width +
                            (std::int64_t{p.x} - box.min.x) / scale];
            sum.color_and_height += glm::i64vec4(color.r, color.g, color.b, top.y + 1);
            ++sum.columns;
        });
    });
    for (const auto& [pixel, sum] : sums) {
        const glm::dvec4 mean = glm::dvec4(sum.color_and_height) / static_cast<double>(sum.columns);
        const glm::vec<3, std::uint8_t> color(mean);
        image.pixels[pixel] = {color.r, color.g, color.b};
        heights[pixel] = mean.w / scale * 2;
    }
}

/// Lays the paths and the roofs of sites over an overview.
void draw_sites(const Recipe& recipe, const VoxelBox& box, int scale, Image& image) {
    const auto draw = [&](VoxelPos p, Material material) {
        if (box.contains(p) && recipe.materials.is_solid(material))
            image.at((p.x - box.min.x) / scale, (p.z - box.min.z) / scale) =
                recipe.materials[material].top.color;
    };
    for_each_site(recipe, box, [&](const SitePlanRef& plan) {
        for (const SitePlan::Run& run : plan->runs) {
            const auto is_paving = [&](const Settlement& one) {
                return run.material == one.path || run.material == one.bridge;
            };
            if (std::ranges::any_of(recipe.settlements, is_paving))
                draw({run.x, run.high, run.z}, run.material);
        }
        for (const Placed& building : plan->buildings)
            building.box.for_each(
                [&](VoxelPos p) { draw(p, building.at(p).value_or(Material::air)); });
    });
}

/// Blends the biomes' colours into those of the sampler's places, each by its weight.
void add_biomes(const Recipe& recipe, TerrainSampler& sampler, std::span<Color> colors,
                const std::vector<float>& weights) {
    std::vector<glm::vec3> changes(colors.size());
    const auto vector = [](Color c) { return glm::vec3(c.r, c.g, c.b); };
    for (const Biome& biome : recipe.biomes) {
        const std::vector<double> shares = sampler.columns().at(biome.share, 0);
        for (std::size_t i = 0; i < colors.size(); ++i)
            changes[i] += (vector(biome.color) - vector(colors[i])) * static_cast<float>(shares[i]);
    }
    for (std::size_t i = 0; i < colors.size(); ++i) {
        const glm::vec<3, std::uint8_t> mixed(vector(colors[i]) + changes[i] * weights[i]);
        colors[i] = {mixed.r, mixed.g, mixed.b, colors[i].a};
    }
}

/// A map between checkpoints.
struct Sheet {
    Sheet(const Recipe& recipe, const VoxelBox& box, int scale, bool is_overview)
        : image(blank_map((box.size(0) + scale - 1) / scale, (box.size(2) + scale - 1) / scale)),
          heights(image.pixels.size()),
          tape(is_overview ? recipe.tape.coarsened(scale) : recipe.tape),
          samplers([this, &recipe, scale] {
              return std::make_unique<TerrainSampler>(recipe, tape, scale);
          }) {}

    Image image;
    std::vector<double> heights;
    Checklist drawn;
    Tape tape;
    Pooled<TerrainSampler> samplers;
};

Image draw_voxels(const World& world, const VoxelBox& box, Sheet& sheet) {
    Image& image = sheet.image;
    std::vector<double>& heights = sheet.heights;
    const VoxelBox footprint{{box.min.x, 0, box.min.z}, {box.max.x, 0, box.max.z}};
    const std::vector<ChunkPos> tiles = list_chunks(footprint, max_query_chunks, "a map");
    const Recipe& recipe = world.recipe();
    world.editor().in_parallel("mapping", tiles.size(), sheet.drawn, [&](std::size_t tile) {
        const auto tops = find_tops(world, tiles[tile].x, tiles[tile].z, box.min.y, box.max.y);
        std::vector<std::size_t> pixels;
        std::vector<Vec3> positions;
        std::vector<Color> colors;
        std::vector<float> weights;
        EditFinder finder(world);
        footprint.clipped(voxels_of(tiles[tile])).for_each([&](VoxelPos p) {
            const ColumnTop top = tops[index_in_chunk(p)];
            pixels.push_back(static_cast<std::size_t>(p.z - box.min.z) * image.width +
                             (p.x - box.min.x));
            heights[pixels.back()] = top.y;
            positions.push_back(corner_of(p) + 0.5);
            weights.push_back(finder.is_built(p, top)                    ? 0
                              : recipe.materials.is_liquid(top.material) ? biome_on_liquid
                                                                         : biome_on_ground);
            colors.push_back(color_of(top, recipe.materials));
        });
        sheet.samplers.use([&](TerrainSampler& sampler) {
            sampler.set(positions);
            add_biomes(recipe, sampler, colors, weights);
            return true;
        });
        for (std::size_t i = 0; i < pixels.size(); ++i) image.pixels[pixels[i]] = colors[i];
    });
    shade_slopes(image, heights);
    return std::move(image);
}

void sample_square(const Recipe& recipe, const VoxelBox& box, int scale, TerrainSampler& sampler,
                   std::span<const std::size_t> pixels, std::vector<Vec3> positions, Sheet& sheet) {
    sampler.set(positions);
    std::vector<double> ground = sampler.surface(box.min.y, box.max.y);
    const std::vector<double> at_top = sampler.columns().at(recipe.solid, box.max.y + 1.0);
    for (std::size_t x = 0; x < positions.size(); ++x) {
        if (at_top[x] > 0) ground[x] = box.max.y + 1.0;
        positions[x].y = std::max<double>(ground[x], box.min.y);
    }
    sampler.set(positions);
    const std::vector<GroundSample> looks = sampler.ground(std::vector<double>(positions.size()));
    std::vector<Color> colors(pixels.size());
    std::vector<float> weights;
    for (std::size_t x = 0; x < positions.size(); ++x) {
        const GroundSample& look = looks[x];
        const bool is_sea = look.sea_depth > 0;
        weights.push_back(is_sea ? biome_on_liquid : biome_on_ground);
        sheet.heights[pixels[x]] = (positions[x].y + std::max(look.sea_depth, 0.0)) / scale * 2;
        colors[x] = is_sea ? lit(recipe.materials[look.liquid].top.color,
                                 0.6 + 0.5 * std::exp(-look.sea_depth / 16))
                    : std::isfinite(ground[x])
                        ? to_color(glm::mix(look.top, look.canopy, look.cover))
                        : Color{0, 0, 0, 0};
    }
    add_biomes(recipe, sampler, colors, weights);
    for (std::size_t i = 0; i < pixels.size(); ++i) sheet.image.pixels[pixels[i]] = colors[i];
}

Image draw_samples(const World& world, const VoxelBox& box, int scale, Sheet& sheet) {
    for_each_square(world, sheet.image, box, scale, sheet.drawn,
                    [&](std::span<const std::size_t> pixels, std::vector<Vec3> positions) {
                        sheet.samplers.use([&](TerrainSampler& sampler) {
                            sample_square(world.recipe(), box, scale, sampler, pixels,
                                          std::move(positions), sheet);
                            return true;
                        });
                    });
    // At a coarser scale a house is under a pixel, and there would be thousands of sites to plan.
    if (scale <= 6) draw_sites(world.recipe(), box, scale, sheet.image);
    draw_edits(world, box, scale, sheet.image, sheet.heights);
    shade_slopes(sheet.image, sheet.heights);
    return std::move(sheet.image);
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

void for_each_square(
    const World& world, const Image& image, const VoxelBox& box, int scale, Checklist& drawn,
    const std::function<void(std::span<const std::size_t>, std::vector<Vec3>)>& draw) {
    const VoxelBox all{{}, {image.width - 1, 0, image.height - 1}};
    std::vector<ChunkPos> squares;
    chunks_of(all).for_each([&](ChunkPos pos) { squares.push_back(pos); });
    std::ranges::stable_sort(squares, {}, [](ChunkPos pos) { return pos.x / 24; });
    world.editor().in_parallel("mapping", squares.size(), drawn, [&](std::size_t i) {
        std::vector<std::size_t> pixels;
        std::vector<Vec3> centres;
        voxels_of(squares[i]).clipped(all).for_each([&](VoxelPos p) {
            pixels.push_back(static_cast<std::size_t>(p.z) * image.width + p.x);
            centres.push_back(corner_of(box.min) + (corner_of(p) + 0.5) * (1.0 * scale));
        });
        draw(pixels, std::move(centres));
    });
}

Image draw_map(const World& world, const VoxelBox& box, int scale) {
    Unfinished unfinished;
    return draw_map(world, box, scale, unfinished);
}

Image draw_map(const World& world, const VoxelBox& box, int scale, Unfinished& unfinished) {
    auto& sheet = unfinished.state<Sheet>(world.recipe(), box, scale, scale > 1);
    return scale > 1 ? draw_samples(world, box, scale, sheet) : draw_voxels(world, box, sheet);
}

Image draw_overview(const World& world, const VoxelBox& box, int scale) {
    Sheet sheet(world.recipe(), box, scale, true);
    return draw_samples(world, box, scale, sheet);
}

Image draw_cutaway(const World& world, const VoxelBox& box, std::int32_t height) {
    constexpr int deepest = 24;
    Image image = blank_map(box.size(0), box.size(2));
    const VoxelBox footprint{{box.min.x, 0, box.min.z}, {box.max.x, 0, box.max.z}};
    for (const ChunkPos tile : list_chunks(footprint, max_query_chunks, "a map")) {
        const auto tops = find_tops(world, tile.x, tile.z, height - deepest, height);
        footprint.clipped(voxels_of(tile)).for_each([&](VoxelPos p) {
            const ColumnTop& top = tops[index_in_chunk(p)];
            const bool is_cut = top.y == height && world.materials().is_full(top.material);
            image.at(p.x - box.min.x, p.z - box.min.z) =
                top.material == Material::air
                    ? Color{40, 52, 84}
                    : lit(color_of(top, world.materials()),
                          is_cut ? 0.25 : 1.25 - 0.7 * (height - top.y) / deepest);
        });
    }
    return image;
}

}  // namespace karst
