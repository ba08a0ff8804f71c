#pragma once
#include <optional>
#include <vector>

#include "structures/canvas.hpp"

namespace karst {

/// A small model that a recipe places many times.
struct Prefab {
    static constexpr int max_side = 32;

    VoxelPos size{1, 1, 1};
    /// x fastest, then z, then y. Where one is unset, what was there stays.
    std::vector<std::optional<Material>> voxels;
    std::optional<int> stretch;  ///< The layer that repeats to fill a room's height.
    std::string name;

    /// Joins its fences, turns its stairs' corners, and gives its doors their upper halves.
    void settle(const MaterialTable& materials);
};

/// A prefab in the world.
struct Placed {
    const Prefab* prefab;
    VoxelBox box;  ///< It is taller than the prefab if that is stretched.
    int turns;     ///< Quarter turns, clockwise from above.

    /// With `height` layers, and its lowest corner at the origin.
    static Placed turned(const Prefab& prefab, int turns, int height);
    /// Moved so that the middle of its lowest layer is at `p`.
    [[nodiscard]] Placed centred_on(VoxelPos p) const;

    /// What it has at a voxel of its box, before that is turned.
    [[nodiscard]] std::optional<Material> at(VoxelPos p) const;
    /// With `gently`, it replaces nothing solid.
    void draw(Canvas& canvas, bool gently = false) const;
};

}  // namespace karst
