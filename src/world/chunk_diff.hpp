#pragma once
#include <cstdint>
#include <vector>

#include "core/chunk.hpp"

namespace karst {

/// Voxels in a row that one edit changed alike.
struct ChangedRun {
    std::uint16_t first, count;  ///< In the order of `index_in_chunk`.
    Voxel before, after;
};

/// What an edit did to one chunk: enough to undo or redo it.
struct ChunkDiff {
    ChunkPos pos;
    std::vector<ChangedRun> runs;  ///< They apply in order.

    void note(int index, Voxel before, Voxel after);
    /// Those whose material changes.
    [[nodiscard]] std::int64_t voxel_count() const;
    /// Holds every changed voxel.
    [[nodiscard]] VoxelBox bounds() const;
    /// Makes it the diff that undoes it.
    void invert();
    [[nodiscard]] Chunk applied_to(const Chunk& chunk, const MaterialTable& materials) const;
};

}  // namespace karst
