#pragma once
#include "voxel/world_source.hpp"

namespace karst {

/// The same world with no word of its owner's folders, for a file or a friend. Its name is its
/// recipe's file name. A file from outside the recipe's folder becomes `files/N/NAME`, in the text
/// that names it too. `source` must have compiled.
[[nodiscard]] WorldSource without_local_paths(WorldSource source);

}  // namespace karst
