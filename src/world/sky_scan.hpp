#pragma once
#include <array>

#include "light/optics.hpp"

namespace karst {

class ChunkStore;

/// Finds the highest voxel that shades the sky in each column of a chunk's footprint. It starts at
/// the top of the world, skips what bounds prove empty, and goes only as far down as it is asked.
class SkyScan {
public:
    /// Chunks that it looks into before it stops trusting a formula's bounds. Above
    /// `trusted_height` it then skips what they show to be no denser than those, and after as many
    /// again takes the rest for shaded.
    static constexpr int patience = 256;
    static constexpr std::int32_t trusted_height = 1024;

    SkyScan(std::int32_t chunk_x, std::int32_t chunk_z);

    /// Whether the tops are settled for chunks at this height and above.
    [[nodiscard]] bool reaches(std::int32_t chunk_y) const { return next_.y < chunk_y; }
    /// Without `may_load` it stops, and returns false, at a chunk that is not resident.
    bool descend(const ChunkStore& chunks, std::int32_t chunk_y, bool may_load = true);

    /// Whether a change to these voxels could move a top.
    [[nodiscard]] bool depends_on(const VoxelBox& box) const;
    /// Forgets the tops, after a change in no chunk above `chunk_y`.
    void restart(std::int32_t chunk_y);

    [[nodiscard]] std::shared_ptr<const Sunlit> sunlit(std::int32_t chunk_y) const {
        return Sunlit::make(tops_, chunk_y);
    }

private:
    void close_columns(const RowMask& shading);

    std::array<std::int32_t, chunk_area> tops_;  ///< Far below the world where none is found.
    RowSet open_;                                ///< Those columns: a word for each z.
    ChunkPos next_;                              ///< The highest chunk not yet looked into.
    int looks_ = 0;
    double ceiling_ = 0;  ///< The most that bounds allowed the ground where patience ran out.
};

}  // namespace karst
