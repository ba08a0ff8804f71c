#pragma once
#include <glm/vec3.hpp>

#include "mesh/neighbourhood.hpp"

namespace karst {

/// The voxels in and just round a chunk, and the corners between them. A corner that only smooth
/// rock and open space touch is moved onto the rock's surface, so the faces of voxels make one skin
/// over both blocks and rock. Positions are from the chunk's lowest voxel. Owns working memory.
class CornerLattice {
public:
    static constexpr int side = chunk_edge + 2;
    static constexpr std::array<int, 3> steps = {1, side* side, side};
    static constexpr std::size_t cells = std::size_t{side} * side * side;
    /// Metres that a corner moves at most. Being less than a half, it keeps corners apart.
    static constexpr float max_shift = 7 / 16.F;

    struct Shift {
        glm::vec3 by{}, normal{};  ///< Both 0 where the corner is not on smooth rock.
    };

    /// A corner on a side of `box` keeps to that side. Shifts are multiples of `quantum` metres.
    void fill(const Neighbourhood& around, const VoxelBox& box, float quantum);

    /// Of a voxel, and of its lowest corner.
    static constexpr int index_of(VoxelPos p) {
        return p.x + 1 + (p.y + 1) * steps[1] + (p.z + 1) * steps[2];
    }
    [[nodiscard]] Material material(int index) const { return voxels_[index]; }
    [[nodiscard]] const Shift& shift(VoxelPos corner);

private:
    [[nodiscard]] Shift find_shift(VoxelPos corner) const;

    const Neighbourhood* around_ = nullptr;
    VoxelBox box_;
    float quantum_ = 0;
    bool has_rock_ = false;
    std::vector<Material> voxels_ = std::vector<Material>(cells);
    std::vector<Shift> shifts_ = std::vector<Shift>(cells);
    std::vector<bool> is_known_;
};

}  // namespace karst
