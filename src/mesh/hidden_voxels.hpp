#pragma once
#include <vector>

#include "mesh/neighbourhood.hpp"

namespace karst {

/// The voxels in and just round a chunk that lie among 26 which all block the view. Where cubes
/// meet smooth rock among such voxels, neither's surface can be seen.
class HiddenVoxels {
public:
    static constexpr int margin = 2;

    /// Returns false, and is not to be asked, unless there are both cubes and smooth rock about.
    bool find(const Neighbourhood& around);

    /// A bit for each x, from `-margin`.
    [[nodiscard]] std::uint64_t row(int y, int z) const {
        return rows_[(y + rim) * side + z + rim] >> 1;
    }
    [[nodiscard]] bool holds(VoxelPos p) const {
        return (row(p.y, p.z) >> (p.x + margin) & 1) != 0;
    }

private:
    static constexpr int rim = margin + 1, side = chunk_edge + 2 * rim;

    std::array<std::uint64_t, std::size_t{side} * side> rows_{};
};

}  // namespace karst
