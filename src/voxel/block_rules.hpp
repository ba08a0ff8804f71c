// How plants and shaped blocks answer a change beside them.
#pragma once
#include <functional>
#include <vector>

#include "voxel/material.hpp"

namespace karst {

/// The face of a plant's voxel that it grows from: the ground if there is any, else a wall, else
/// the ceiling. `at` gives the material of a VoxelPos.
template <class At>
[[nodiscard]] std::optional<Face> anchor_of(const MaterialTable& materials, VoxelPos plant,
                                            At&& at) {
    using enum Face;
    for (const Face face : {neg_y, neg_z, pos_z, neg_x, pos_x, pos_y}) {
        if (materials.bears(at(across(plant, face)), opposite(face))) return face;
    }
    return std::nullopt;
}

/// Fences join, stairs turn corners, a door's halves keep together, and what has lost its support
/// goes. Each result depends only on the voxels before and after a change, and on no other result,
/// so they may be worked out in any order.
class BlockRules {
public:
    /// Voxels from a change within which it has results, and within which those are read from.
    static constexpr int reach = 2, read_reach = 3;

    using Reader = std::function<Material(VoxelPos)>;
    struct Result {
        VoxelPos voxel;
        Material material;
    };

    BlockRules(const MaterialTable& materials, Reader before, Reader after)
        : materials_(materials), before_(std::move(before)), after_(std::move(after)) {}

    /// Whether a voxel of it can have any results.
    [[nodiscard]] static bool apply_to(const MaterialInfo& info) {
        return info.shape == Shape::plant || (info.block && info.block->follows_neighbours());
    }
    /// Adds what becomes of that voxel, and of the one above a new door, where that is not `after`.
    void settle(VoxelPos p, std::vector<Result>& results) const;

private:
    [[nodiscard]] bool loses_support(VoxelPos p) const;
    [[nodiscard]] bool is_half(Material m, Material of, std::string_view half) const;
    [[nodiscard]] Material settle_tall(VoxelPos p, std::vector<Result>& results) const;
    [[nodiscard]] Material joined(VoxelPos p, Material m) const;
    [[nodiscard]] Material cornered(VoxelPos p, Material m) const;

    const MaterialTable& materials_;
    Reader before_, after_;
};

}  // namespace karst
