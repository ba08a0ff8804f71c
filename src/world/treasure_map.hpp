#pragma once
#include <map>

#include "world/world.hpp"

namespace karst {

struct Treasure {
    VoxelPos voxel;
    Color color;

    [[nodiscard]] Vec3 centre() const { return corner_of(voxel) + 0.5; }
};

/// Where a world's recipe hides treasure. That depends on the untouched terrain alone, so no edit
/// moves any, and it says nothing of what has been found. Any thread may call it.
class TreasureMap {
public:
    /// `world` must outlive this, and keep its recipe meanwhile.
    explicit TreasureMap(const World& world) : world_(world) {}

    /// Nearest first. It generates the terrain that it has not yet searched. `check` is called
    /// before each chunk, and may throw.
    [[nodiscard]] std::vector<Treasure> within(
        Vec3 centre, double metres, const std::function<void()>& check = [] {});

private:
    /// A cube of one kind's grid, which holds one at most.
    using Cell = std::array<std::int32_t, 4>;

    const World& world_;
    std::mutex mutex_;
    std::map<Cell, std::optional<VoxelPos>> searched_;
};

}  // namespace karst
