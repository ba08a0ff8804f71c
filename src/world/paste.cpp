#include "world/paste.hpp"

#include <fmt/core.h>

namespace karst {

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
                           bool may_split)
    : model(std::move(from)), corner(at) {
    const VoxelBox box = model.voxels.box().moved(corner);
    if (!world_box.contains(box.max))
        throw InputError(
            {}, fmt::format("the model would reach past the world's edge at {}", world_limit),
            "place it further in");
    if (!may_split) (void)list_chunks(box, WorldEditor::max_edit_chunks, "an edit");
    translation = blocks.translate(model, world.materials());
}

PendingPaste PendingPaste::read(const World& world, const Path& path, VoxelPos corner) {
    return {world, read_model(read_file(path, max_import_bytes), path.string()),
            blocks_for(path, world.recipe()), corner};
}

Edit PendingPaste::edit(const MaterialTable& materials) {
    return {
        .region = model.voxels.box().moved(corner),
        .mode = Edit::Mode::stamp,
        .stamp = std::make_shared<const Stamp>(Stamp{
            std::move(model.voxels), translation.materials_in(materials), corner, model.is_exact})};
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
        edit.region = voxels_of(pos).moved(pending.corner).clipped(box);
        pasted.changed += world.apply(edit);
    }
    return pasted;
}

}  // namespace karst
