#pragma once
#include <cstdint>
#include <vector>

#include "voxel/chunk.hpp"

namespace karst {

/// What an edit did to one chunk: enough to undo or redo it.
struct ChunkDiff {
    ChunkPos pos;
    std::vector<ChangedRun<Voxel>> runs;  ///< They apply in order, as do the next.
    std::vector<ChangedRun<VoxelAttribute>> attribute_runs;
    std::int64_t voxel_count = 0;  ///< Those whose material or attribute changes.

    /// What would turn `from` into `to`.
    [[nodiscard]] static ChunkDiff between(ChunkPos pos, const Chunk& from, const Chunk& to,
                                           const MaterialTable& materials);

    /// Each index is noted once at most.
    void note(int index, Voxel before, Voxel after, VoxelAttribute attribute_before,
              VoxelAttribute attribute_after);
    /// Makes it the diff that does this and then `later`.
    void append(const ChunkDiff& later);
    /// Makes it the diff that undoes it.
    void invert();

    [[nodiscard]] bool empty() const { return runs.empty() && attribute_runs.empty(); }
    [[nodiscard]] std::size_t bytes() const {
        return sizeof *this + std::span(runs).size_bytes() + std::span(attribute_runs).size_bytes();
    }
    /// Whether it changes how a liquid flows through some voxel.
    [[nodiscard]] bool changes_flow() const;
    /// Whether it changes a density or a smooth material, or what buries either.
    [[nodiscard]] bool moves_rock(const MaterialTable& materials) const;
    /// Each holds the voxels of its runs, and may be empty.
    [[nodiscard]] VoxelBox bounds() const;
    [[nodiscard]] VoxelBox attribute_bounds() const;
    [[nodiscard]] Chunk applied_to(const Chunk& chunk, const MaterialTable& materials) const;
    /// The part that still holds in a chunk that others have changed: it leaves out the voxels that
    /// are no longer as it expects, and those whose material or attribute one of `later` changed.
    [[nodiscard]] ChunkDiff still_holding(const Chunk& chunk, std::span<const ChunkDiff> later,
                                          const MaterialTable& materials) const;
};

}  // namespace karst
