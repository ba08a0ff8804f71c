#include "world/map.hpp"

#include <fmt/core.h>

#include "world/queries.hpp"

namespace karst {
namespace {

/// Lights the ground from the north-west, by how it rises over the few columns that way.
void shade_slopes(Image& image, const std::vector<std::int32_t>& heights) {
    const auto height = [&](int x, int y) {
        return heights[static_cast<std::size_t>(y) * image.width + x];
    };
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            double rise = 0;
            for (int back = 1; back <= 4; ++back) {
                const int from_x = std::max(x - back, 0), from_y = std::max(y - back, 0);
                if (image.at(from_x, from_y).a != 0)
                    rise += (1.0 * height(x, y) - height(from_x, from_y)) / back;
            }
            const double light = 1 + 0.5 * rise / (6 + std::abs(rise));
            image.at(x, y) = lit(image.at(x, y), light);
        }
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
                     "give a smaller --box");
}

Image draw_map(const World& world, const VoxelBox& box) {
    Image image = blank_map(box.size(0), box.size(2));
    std::vector<std::int32_t> heights(image.pixels.size());
    const VoxelBox footprint{{box.min.x, 0, box.min.z}, {box.max.x, 0, box.max.z}};
    const std::vector<ChunkPos> tiles = list_chunks(footprint, max_query_chunks, "a map");
    world.in_parallel("mapping", tiles.size(), [&](std::size_t i) {
        const auto tops = find_tops(world, tiles[i].x, tiles[i].z, box.min.y, box.max.y);
        footprint.clipped(voxels_of(tiles[i])).for_each([&](VoxelPos p) {
            const ColumnTop top = tops[index_in_chunk(p)];
            const std::size_t pixel =
                static_cast<std::size_t>(p.z - box.min.z) * image.width + (p.x - box.min.x);
            heights[pixel] = top.y;
            image.pixels[pixel] = top.material == Material::air ? Color{0, 0, 0, 0}
                                  : top.stain != Stain::none
                                      ? color_of(top.stain)
                                      : world.materials()[top.material].top.color;
        });
    });
    shade_slopes(image, heights);
    return image;
}

}  // namespace karst
