#pragma once
#include <array>

#include "core/chunk.hpp"

namespace karst {

/// A chunk and the 26 round it, x fastest, then z, then y. None is null.
struct Neighbourhood {
    std::array<ChunkRef, 27> chunks;
    const MaterialTable& materials;

    /// Each coordinate is -1, 0 or 1.
    [[nodiscard]] const Chunk& at(ChunkPos offset) const {
        return *chunks[(offset.y + 1) * 9 + (offset.z + 1) * 3 + offset.x + 1];
    }
};

}  // namespace karst
