#include "world/bulk.hpp"

#include <fmt/core.h>

namespace karst {
namespace {

[[noreturn]] void fail_voxel(VoxelPos p, const std::string& cause, std::string remedy) {
    throw InputError({}, fmt::format("the voxel at {},{},{} {}", p.x, p.y, p.z, cause),
                     std::move(remedy));
}

Voxel voxel_of_depth(VoxelPos p, Material material, float depth, const MaterialTable& materials) {
    if (std::isnan(depth))
        fail_voxel(p, "has a density that is not a number",
                   "give metres, above 0 inside smooth rock");
    if (!materials.has_smooth()) return {material, materials.plain_density(material)};
    if (depth > 0 && !materials.is_full(material))
        fail_voxel(p, fmt::format("is {}, and has a density above 0", materials[material].name),
                   "give it a smooth material, or a density of 0 or less");
    return {materials.is_smooth(material) && depth <= 0 ? Material::air : material,
            density_at_depth(depth)};
}

}  // namespace

Edit box_write(const World& world, const VoxelBox& box, std::span<const std::uint16_t> materials,
               std::span<const float> depths) {
    const MaterialTable& table = world.materials();
    (void)list_chunks(box, WorldEditor::max_edit_chunks, "an edit");
    // A value is a material plus 1.
    Stamp stamp{Volume(box.max.moved(1 - box.min.x, 1 - box.min.y, 1 - box.min.z)),
                {std::nullopt},
                box.min};
    for (std::size_t i = 0; i < table.size(); ++i)
        stamp.materials.emplace_back(static_cast<Material>(i));
    const std::vector<ChunkPos> parts =
        list_chunks(stamp.voxels.box(), WorldEditor::max_edit_chunks, "an edit");
    std::mutex mutex;
    world.editor().in_parallel("reading", parts.size(), [&](std::size_t part) {
        VoxelReader reader(world);
        std::vector<Volume::Cell> cells(chunk_volume);
        stamp.voxels.box().clipped(voxels_of(parts[part])).for_each([&](VoxelPos local) {
            const VoxelPos p = local.moved(box.min.x, box.min.y, box.min.z);
            const std::int64_t index = index_in(box, p);
            if (materials[index] == keep_voxel) return;
            if (materials[index] >= table.size())
                fail_voxel(p,
                           fmt::format("has material {}, and the world has {}", materials[index],
                                       table.size()),
                           "number materials from 0, as the world does");
            const auto material = static_cast<Material>(materials[index]);
            const Voxel voxel = depths.empty() ? Voxel{material, Volume::Cell::plain}
                                               : voxel_of_depth(p, material, depths[index], table);
            // Putting a voxel's own material would still move the smooth surface through it.
            if (depths.empty() && reader.at(p) == material) return;
            cells[index_in_chunk(local)] = {
                static_cast<Volume::Value>(static_cast<unsigned>(voxel.material) + 1),
                voxel.density};
        });
        const std::lock_guard lock(mutex);
        stamp.voxels.fill_cells(parts[part],
                                [&](VoxelPos local) { return cells[index_in_chunk(local)]; });
    });
    return {.region = box,
            .mode = depths.empty() ? Edit::Mode::stamp : Edit::Mode::overwrite,
            .stamp = std::make_shared<const Stamp>(std::move(stamp))};
}

}  // namespace karst
