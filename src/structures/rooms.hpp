// Endless levels of rooms, joined by corridors and stairs.
#pragma once
#include <memory>

#include "field/tape.hpp"
#include "structures/prefab.hpp"
#include "voxel/random.hpp"

namespace karst {

/// Prefabs that a room is furnished with.
struct Furnishing {
    enum class On : std::uint8_t { floor, ceiling, wall, corner, centre };
    static constexpr int max_sink = 2;

    std::shared_ptr<const Prefab> prefab;
    On on = On::floor;
    int spacing = 1;
    double chance = 1;
    int height = 0;  ///< Voxels above the floor, on a wall.
    int sink = 0;    ///< Voxels into the floor, ceiling or wall.
};

struct RoomStyle {
    int weight = 1;
    std::vector<Material> wall, floor, ceiling;  ///< Each voxel takes one of its list at random.
    std::vector<Furnishing> furnishings;
};

/// Every cell of a grid has a room on each level. Within each block of cells the corridors form a
/// tree, each block has a corridor to every block beside it, and a stair to each level below. So
/// all rooms are joined, and yet each is a pure function of the seed and its cell.
struct Rooms {
    static constexpr int block = 4;   ///< Cells along a block's side.
    static constexpr int margin = 4;  ///< Voxels from a cell's border to its room.
    static constexpr int aisle = 2;   ///< Voxels along the walls that nothing on the floor takes.

    std::int32_t y = 0;  ///< The lowest open voxels of the top level.
    int levels = 1;
    int storey = 10;  ///< Voxels from one level to the next.
    int cell = 24;
    std::array<int, 2> size{7, 16}, height{4, 7};  ///< The least and the most.
    int corridor_width = 3, corridor_height = 3;
    double loops = 0.25;  ///< The chance of a corridor that the tree does not need.
    double stairs = 0.1;  ///< Likewise of a stair.
    std::vector<RoomStyle> styles;
    std::uint64_t seed = 0;
    NodeId where = Tape::zero;  ///< The voxels that they may change.

    /// Of the voxels that it may change.
    [[nodiscard]] std::int32_t lowest() const {
        return y - (levels - 1) * storey - Furnishing::max_sink;
    }
    [[nodiscard]] std::int32_t highest() const { return y + height[1] - 1 + Furnishing::max_sink; }
    /// The least length of a room that holds a stair.
    [[nodiscard]] int stair_room() const { return storey + 2 * aisle; }
};

/// The open voxels of a room, before it is furnished. `cell.y` is its level, from 0 at the top.
[[nodiscard]] VoxelBox room_in(const Rooms& rooms, VoxelPos cell);

[[nodiscard]] std::vector<Placed> furniture_in(const Rooms& rooms, VoxelPos cell);

void build_rooms(const Rooms& rooms, Canvas& canvas);

}  // namespace karst
