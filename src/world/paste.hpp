#pragma once
#include "formats/model.hpp"
#include "world/world.hpp"

namespace karst {

/// A model on its way into a world, in two steps: the world gains `translation.lacking`, and then
/// takes `edit`.
struct PendingPaste {
    /// With its lowest corner there. Throws InputError if it does not fit, or unless it
    /// `may_split`, if it is too large for one edit.
    PendingPaste(const World& world, Model from, const BlockTable& blocks, VoxelPos at,
                 bool may_split = false, Orientation turned = {});
    /// The same of a file.
    static PendingPaste read(const World& world, const Path& path, VoxelPos corner,
                             Orientation turned = {});

    /// Once only.
    [[nodiscard]] Edit edit(const MaterialTable& materials);

    Model model;
    VoxelBox box;
    Orientation orientation;
    Translation translation;
};

struct Pasted {
    std::int64_t changed = 0;
    std::map<std::string, std::int64_t> unknown;  ///< As in Translation.
};

/// A box of the world as an exact model, whose air digs. Throws InputError if it is too large.
[[nodiscard]] Model copy_box(const World& world, const VoxelBox& box,
                             const Unfinished& unfinished = {});

/// One of the world's own prefabs as a model.
[[nodiscard]] Model model_of(const Prefab& prefab, const MaterialTable& materials);

/// The rules for a model at `path`: the built-in ones, then the recipe's, then those of any
/// blocks.toml beside it.
[[nodiscard]] BlockTable blocks_for(const Path& path, const Recipe& recipe);

/// Takes both steps, and waits for them. It is one step to undo, unless it is too large for that.
Pasted paste(World& world, PendingPaste pending);
inline Pasted paste(World& world, const Path& path, VoxelPos corner) {
    return paste(world, PendingPaste::read(world, path, corner));
}

}  // namespace karst
