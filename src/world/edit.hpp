// What every kind of input turns into before it changes a world.
#pragma once
#include <cstdint>
#include <variant>
#include <vector>

#include "core/chunk.hpp"
#include "core/space.hpp"

namespace karst {

/// The voxels whose centres are within `radius` of `centre`.
struct Sphere {
    Vec3 centre;
    double radius;
};

struct Edit {
    std::variant<VoxelBox, Sphere> region;
    Material material;

    /// Holds every voxel of the region that is within the world.
    [[nodiscard]] VoxelBox bounds() const;
};

/// Voxels in a row that one edit changed alike.
struct ChangedRun {
    std::uint16_t first, count;  ///< In the order of `index_in_chunk`.
    Material before, after;
};

/// What one edit did to one chunk: enough to undo or redo it.
struct ChunkDiff {
    ChunkPos pos;
    std::vector<ChangedRun> runs;

    [[nodiscard]] std::int64_t voxel_count() const;
    /// Holds every changed voxel.
    [[nodiscard]] VoxelBox bounds() const;
    /// Swaps before and after.
    void invert();
    [[nodiscard]] Chunk applied_to(const Chunk& chunk) const;
};

/// What `edit` would change in the part of `chunk` that lies in `within`.
[[nodiscard]] ChunkDiff diff_of(const Edit& edit, const VoxelBox& within, ChunkPos pos,
                                const Chunk& chunk);

}  // namespace karst
