#pragma once
#include "formats/model.hpp"
#include "world/world.hpp"

namespace karst {

struct Pasted {
    std::int64_t changed = 0;
    std::map<std::string, std::int64_t> unknown;  ///< As in Translation.
};

/// The rules for a model at `path`: the built-in ones, then the recipe's, then those of any
/// blocks.toml beside it.
[[nodiscard]] BlockTable blocks_for(const Path& path, const Recipe& recipe);

/// Places it with its lowest corner there, and adds the materials that it needs. It is one step to
/// undo, unless it `may_split` and is too large for that.
Pasted paste(World& world, Model model, const BlockTable& blocks, VoxelPos corner,
             bool may_split = false);
/// The same of a file.
Pasted paste(World& world, const Path& path, VoxelPos corner);

}  // namespace karst
