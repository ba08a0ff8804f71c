// An edited chunk as its difference from the untouched one, which the other end generates itself.
#pragma once
#include <string>

#include "voxel/chunk.hpp"

namespace karst {

/// Empty if they are the same.
[[nodiscard]] std::string make_patch(const Chunk& untouched, const Chunk& edited,
                                     const MaterialTable& materials);

/// Throws ProtocolError unless the result is a chunk that a world could hold.
[[nodiscard]] Chunk apply_patch(std::string_view patch, const Chunk& untouched,
                                const MaterialTable& materials);

}  // namespace karst
