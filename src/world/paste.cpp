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

Pasted paste(World& world, Model model, const BlockTable& blocks, VoxelPos corner, bool may_split) {
    const VoxelBox box = model.voxels.box().moved(corner);
    if (!world_box.contains(box.max))
        throw InputError(
            {}, fmt::format("the model would reach past the world's edge at {}", world_limit),
            "place it further in");
    if (!may_split) (void)list_chunks(box, World::max_edit_chunks, "an edit");
    Translation translation = blocks.translate(model, world.materials());
    world.add_materials(translation.lacking);
    Edit edit{.region = box,
              .mode = Edit::Mode::stamp,
              .stamp = std::make_shared<const Stamp>(
                  Stamp{std::move(model.voxels), translation.materials_in(world.materials()),
                        corner, model.is_exact})};
    Pasted pasted{0, std::move(translation.unknown)};
    if (chunks_of(box).volume() <= World::max_edit_chunks) {
        pasted.changed = world.apply(edit);
        return pasted;
    }
    for (const ChunkPos pos : edit.stamp->voxels.filled()) {
        edit.region = voxels_of(pos).moved(corner).clipped(box);
        pasted.changed += world.apply(edit);
    }
    return pasted;
}

Pasted paste(World& world, const Path& path, VoxelPos corner) {
    Model model = read_model(read_file(path, max_import_bytes), path.string());
    return paste(world, std::move(model), blocks_for(path, world.recipe()), corner);
}

}  // namespace karst
