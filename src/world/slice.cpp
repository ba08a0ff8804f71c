#include "world/slice.hpp"

#include <cmath>

#include "world/queries.hpp"

namespace karst {

Image draw_slice(const World& world, VoxelBox box, int axis) {
    box.min[axis] = box.max[axis] = box.min[axis] + static_cast<std::int32_t>(box.size(axis) / 2);
    const int across = axis == 0 ? 2 : 0, down = axis == 1 ? 2 : 1;
    Image image = blank_map(box.size(across), box.size(down));
    std::vector<double> densities(image.pixels.size());
    const std::vector<ChunkPos> positions = list_chunks(box, max_query_chunks, "a slice");
    world.editor().in_parallel("slicing", positions.size(), [&](std::size_t i) {
        const VoxelBox whole = voxels_of(positions[i]), part = box.clipped(whole);
        Evaluator evaluator(world.recipe().tape);
        evaluator.set_tile(whole.min.x, whole.min.z);
        std::vector<double> values(static_cast<std::size_t>(part.size(1)) * chunk_area);
        evaluator.sample(world.recipe().density, part.min.y, values);
        const ChunkRef chunk = world.chunk(positions[i]);
        part.for_each([&](VoxelPos p) {
            const int x = p[across] - box.min[across],
                      y = axis == 1 ? p.z - box.min.z : box.max.y - p.y;
            const Material material = chunk->at(index_in_chunk(p));
            const Stain stain = chunk->stain(index_in_chunk(p));
            image.at(x, y) = material == Material::air || world.materials().is_plant(material)
                                 ? Color{26, 32, 52}
                             : stain != Stain::none ? color_of(stain)
                                                    : world.materials()[material].side.color;
            densities[static_cast<std::size_t>(y) * image.width + x] =
                std::abs(values[index_in_chunk({p.x, p.y - part.min.y, p.z})]);
        });
    });
    // Bands are sized by the median, so that they show whatever the density's scale.
    std::vector<double> sorted = densities;
    const auto median = sorted.begin() + std::ssize(sorted) / 2;
    std::ranges::nth_element(sorted, median);
    for (std::size_t i = 0; i < densities.size() && *median > 0; ++i) {
        const double light = 1 - 0.07 * std::min(std::floor(densities[i] / *median * 3), 7.0);
        image.pixels[i] = lit(image.pixels[i], light);
    }
    return image;
}

}  // namespace karst
