#include "world/paste.hpp"

#include <fmt/core.h>
#include "recipe/recipe_looks.hpp"

namespace karst {

namespace {

/// For a model whose values are the table's materials plus 1.
void add_palette(Model& model, const MaterialTable& materials) {
    const std::vector<bool> present = model.voxels.present(materials.size() + 1);
    for (std::size_t i = 1; i < present.size(); ++i) {
        const MaterialInfo& info = materials[static_cast<Material>(present[i] ? i - 1 : 0)];
        model.palette.push_back(text_of(info));
        model.states.emplace_back(info.states());
    }
}

}  // namespace

BlockTable blocks_for(const Path& path, const Recipe& recipe) {
    BlockTable blocks;
    blocks.add_file(built_in_blocks(), "the built-in blocks");
    blocks.add(recipe.blocks);
    const Path beside = path.parent_path() / "blocks.toml";
    if (std::error_code ignored;
        extension_of(path) != ".vox" && std::filesystem::exists(beside, ignored))
        blocks.add_file(read_file(beside, Recipe::max_bytes), beside.string());
    return blocks;
}

PendingPaste::PendingPaste(const World& world, Model from, const BlockTable& blocks, VoxelPos at,
                           bool may_split, Orientation turned)
    : model(std::move(from)),
      box(VoxelBox{{}, turned.size(model.voxels.box().max)}.moved(at)),
      orientation(turned) {
    if (!world_box.contains(box.max))
        throw InputError(
            {}, fmt::format("the model would reach past the world's edge at {}", world_limit),
            "place it further in");
    if (!may_split) (void)list_chunks(box, WorldEditor::max_edit_chunks, "an edit");
    translation = blocks.translate(model, world.materials());
}

PendingPaste PendingPaste::read(const World& world, const Path& path, VoxelPos corner,
                                Orientation turned) {
    return {world,
            read_model(read_file(path, max_import_bytes), path.string()),
            blocks_for(path, world.recipe()),
            corner,
            false,
            turned};
}

Edit PendingPaste::edit(const MaterialTable& materials) {
    std::vector<std::optional<Material>> turned = translation.materials_in(materials);
    for (std::optional<Material>& material : turned) {
        if (material) material = materials.oriented(*material, orientation);
    }
    return {.region = box,
            .mode = Edit::Mode::stamp,
            .stamp = std::make_shared<const Stamp>(Stamp{std::move(model.voxels), std::move(turned),
                                                         box.min, model.is_exact, orientation,
                                                         model.air_digs})};
}

Model copy_box(const World& world, const VoxelBox& box, const Unfinished& unfinished) {
    struct Copying {
        std::vector<Volume> copies;
        Checklist done;
    };
    if (box.volume() > Model::max_voxels ||
        std::max({box.size(0), box.size(1), box.size(2)}) > Model::max_side)
        throw InputError(
            {},
            fmt::format("the box passes the clipboard's limits of {} a side and {} voxels",
                        Model::max_side, Model::max_voxels),
            "copy it in parts");
    const MaterialTable& materials = world.materials();
    Model model{.voxels = Volume(box.moved(-box.min).max.moved(1, 1, 1)),
                .is_exact = true,
                .air_digs = true,
                .is_own = true};
    const std::vector<ChunkPos> parts =
        list_chunks(model.voxels.box(), Model::max_chunks, "a copy");
    auto& [copies, done] = unfinished.state<Copying>();
    copies.resize(parts.size(), model.voxels);
    world.editor().in_parallel("copying", parts.size(), done, [&](std::size_t i) {
        VoxelReader reader(world);
        // A value is a material plus 1. Liquid that flows belongs to its source, and stays behind.
        copies[i].fill_cells(parts[i], [&](VoxelPos local) {
            const VoxelPos p = local.moved(box.min.x, box.min.y, box.min.z);
            const VoxelAttribute attribute = reader.attribute(p);
            auto [material, density] = reader.voxel(p);
            if (attribute.flow()) material = Material::air;
            return Volume::Cell{
                static_cast<Volume::Value>(static_cast<int>(material) + 1),
                density == materials.plain_density(material) ? Volume::Cell::plain : density,
                attribute.stain()};
        });
    });
    for (Volume& copy : copies) model.voxels.merge(std::move(copy));
    add_palette(model, materials);
    return model;
}

Model model_of(const Prefab& prefab, const MaterialTable& materials) {
    Model model{.voxels = Volume(prefab.size), .is_own = true};
    const Placed placed = Placed::turned(prefab, 0, prefab.size.y);
    model.voxels.fill([&](VoxelPos p) {
        const std::optional<Material> material = placed.at(p);
        return material ? static_cast<int>(*material) + 1 : 0;
    });
    add_palette(model, materials);
    return model;
}

Pasted paste(World& world, PendingPaste pending) {
    world.authority().wait(world.authority().add_materials(pending.translation.lacking));
    Edit edit = pending.edit(world.materials());
    const VoxelBox box = std::get<VoxelBox>(edit.region);
    Pasted pasted{0, std::move(pending.translation.unknown)};
    if (chunks_of(box).volume() <= WorldEditor::max_edit_chunks) {
        pasted.changed = world.apply(edit);
        return pasted;
    }
    for (const ChunkPos pos : edit.stamp->voxels.filled()) {
        edit.region = voxels_of(pos).moved(box.min).clipped(box);
        pasted.changed += world.apply(edit);
    }
    return pasted;
}

}  // namespace karst
