#include "structures/furnish.hpp"

namespace karst {
namespace {

/// As many places as fit from `low` to `high`, `spacing` apart and centred.
std::vector<std::int32_t> spread(std::int32_t low, std::int32_t high, int spacing) {
    std::vector<std::int32_t> positions;
    for (std::int32_t at = low + (high - low) % spacing / 2; at <= high && low <= high;
         at += spacing)
        positions.push_back(at);
    return positions;
}

class Furnisher {
public:
    Furnisher(const VoxelBox& room, const std::vector<VoxelBox>& taken, Random random)
        : room_(room),
          outer_(room.grown(Furnishing::max_sink)),
          taken_(static_cast<std::size_t>(outer_.volume())),
          random_(random) {
        for (const VoxelBox& box : taken) take(box.clipped(outer_));
    }

    void add(const Furnishing& what) {
        switch (what.on) {
            case Furnishing::On::wall: return on_walls(what);
            case Furnishing::On::corner: return in_corners(what);
            default: return in_the_open(what);
        }
    }

    std::vector<Placed> placed;

private:
    [[nodiscard]] std::size_t index_of(VoxelPos p) const {
        return ((p.y - outer_.min.y) * outer_.size(2) + p.z - outer_.min.z) * outer_.size(0) + p.x -
               outer_.min.x;
    }
    void take(const VoxelBox& box) {
        box.for_each([&](VoxelPos p) { taken_[index_of(p)] = true; });
    }

    [[nodiscard]] Placed shaped(const Furnishing& what, int turns) const {
        const Prefab& prefab = *what.prefab;
        const int filling = static_cast<int>(room_.size(1)) +
                            (what.on == Furnishing::On::wall ? -what.height : what.sink);
        return Placed::turned(prefab, turns,
                              prefab.stretch ? std::max(filling, prefab.size.y) : prefab.size.y);
    }

    void offer(const Furnishing& what, Placed one, VoxelPos corner, const VoxelBox& within) {
        one.box = one.box.moved(corner);
        if (random_.real() >= what.chance || one.box.clipped(within) != one.box ||
            taken_[index_of(one.box.min)] ||
            one.box.any_of([&](VoxelPos p) { return taken_[index_of(p)]; }))
            return;
        take(one.box);
        placed.push_back(one);
    }

    void in_the_open(const Furnishing& what) {
        const Placed one = shaped(what, random_.integer(0, 3));
        const VoxelPos far = one.box.max;
        const VoxelBox within{room_.min.moved(Rooms::aisle, -what.sink, Rooms::aisle),
                              room_.max.moved(-Rooms::aisle, what.sink, -Rooms::aisle)};
        const std::int32_t y =
            what.on == Furnishing::On::ceiling ? within.max.y - far.y : within.min.y;
        const int spacing = what.on == Furnishing::On::centre ? 1 << 16 : what.spacing;
        for (const std::int32_t z : spread(within.min.z, within.max.z - far.z, spacing)) {
            for (const std::int32_t x : spread(within.min.x, within.max.x - far.x, spacing))
                offer(what, one, {x, y, z}, within);
        }
    }

    /// A prefab's first row, its northern one, is the deepest in the wall.
    void on_walls(const Furnishing& what) {
        for (int turns = 0; turns < 4; ++turns) {
            const Placed one = shaped(what, turns);
            const int across = turns % 2 == 0 ? 2 : 0, along = 2 - across;
            VoxelPos corner{0, room_.min.y + what.height, 0};
            corner[across] = turns == 0 || turns == 3
                                 ? room_.min[across] - what.sink
                                 : room_.max[across] + what.sink - one.box.max[across];
            const VoxelBox within{room_.min.along(across, -what.sink),
                                  room_.max.along(across, what.sink)};
            for (const std::int32_t at :
                 spread(room_.min[along] + 1, room_.max[along] - 1 - one.box.max[along],
                        what.spacing)) {
                corner[along] = at;
                offer(what, one, corner, within);
            }
        }
    }

    void in_corners(const Furnishing& what) {
        for (int turns = 0; turns < 4; ++turns) {
            const Placed one = shaped(what, turns);
            const VoxelBox within{room_.min.along(1, -what.sink), room_.max};
            offer(what, one,
                  {turns == 0 || turns == 3 ? room_.min.x : room_.max.x - one.box.max.x,
                   within.min.y, turns < 2 ? room_.min.z : room_.max.z - one.box.max.z},
                  within);
        }
    }

    VoxelBox room_, outer_;
    std::vector<bool> taken_;  ///< For each voxel of the outer box.
    Random random_;
};

}  // namespace

std::vector<Placed> furnish(const VoxelBox& room, const RoomStyle& style,
                            const std::vector<VoxelBox>& taken, Random random) {
    Furnisher furnisher(room, taken, random);
    for (const Furnishing& what : style.furnishings) furnisher.add(what);
    return std::move(furnisher.placed);
}

}  // namespace karst
