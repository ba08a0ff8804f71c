#pragma once
#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>

namespace karst {

inline constexpr int chunk_shift = 5;
inline constexpr int chunk_edge = 1 << chunk_shift;
inline constexpr int chunk_area = chunk_edge * chunk_edge;
inline constexpr int chunk_volume = chunk_area * chunk_edge;

/// Voxel coordinates run from minus this to this, on every axis.
inline constexpr std::int32_t world_limit = 1 << 30;

/// The farthest that anyone sees.
inline constexpr double max_view_metres = 8192;

/// A cell of a grid. `Space` keeps the grids of different sizes from mixing.
template <class Space>
struct GridPos {
    std::int32_t x = 0, y = 0, z = 0;

    constexpr std::int32_t& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
    constexpr std::int32_t operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
    [[nodiscard]] constexpr GridPos moved(int dx, int dy, int dz) const {
        return {x + dx, y + dy, z + dz};
    }
    [[nodiscard]] constexpr GridPos along(int axis, int cells) const {
        return moved(axis == 0 ? cells : 0, axis == 1 ? cells : 0, axis == 2 ? cells : 0);
    }
    /// Sides run down x, up x, down y and so on.
    [[nodiscard]] constexpr GridPos beside(int side) const {
        return along(side / 2, side % 2 * 2 - 1);
    }
    constexpr GridPos operator-() const { return {-x, -y, -z}; }
    friend constexpr bool operator==(GridPos, GridPos) = default;
};

/// The cells from `min` to `max`, both included. Empty where `min` exceeds `max` on an axis.
template <class Pos>
struct GridBox {
    Pos min, max;

    /// The box with these opposite corners, in either order.
    static constexpr GridBox between(Pos a, Pos b) { return GridBox{a, a}.joined({b, b}); }

    [[nodiscard]] constexpr std::int64_t size(int axis) const {
        return std::max<std::int64_t>(std::int64_t{max[axis]} - min[axis] + 1, 0);
    }
    /// A double, since the largest box holds 2^93 cells.
    [[nodiscard]] constexpr double volume() const {
        return static_cast<double>(size(0)) * static_cast<double>(size(1)) *
               static_cast<double>(size(2));
    }
    [[nodiscard]] constexpr bool empty() const { return volume() == 0; }
    [[nodiscard]] constexpr bool contains(Pos p) const { return !clipped({p, p}).empty(); }
    [[nodiscard]] constexpr GridBox grown(int cells) const {
        return {min.moved(-cells, -cells, -cells), max.moved(cells, cells, cells)};
    }
    [[nodiscard]] constexpr GridBox clipped(GridBox other) const {
        for (int axis = 0; axis < 3; ++axis) {
            other.min[axis] = std::max(min[axis], other.min[axis]);
            other.max[axis] = std::min(max[axis], other.max[axis]);
        }
        return other;
    }
    /// Holds nothing, and adds nothing when joined.
    static constexpr GridBox nothing() {
        constexpr std::int32_t far = world_limit + world_limit / 2;
        return {{far, far, far}, {-far, -far, -far}};
    }
    [[nodiscard]] constexpr bool meets(GridBox other) const {
        return min.x <= other.max.x && other.min.x <= max.x && min.y <= other.max.y &&
               other.min.y <= max.y && min.z <= other.max.z && other.min.z <= max.z;
    }
    [[nodiscard]] constexpr GridBox moved(Pos by) const {
        return {min.moved(by.x, by.y, by.z), max.moved(by.x, by.y, by.z)};
    }
    [[nodiscard]] constexpr GridBox joined(GridBox other) const {
        for (int axis = 0; axis < 3; ++axis) {
            other.min[axis] = std::min(min[axis], other.min[axis]);
            other.max[axis] = std::max(max[axis], other.max[axis]);
        }
        return other;
    }
    /// Visits every cell: x fastest, then z, then y.
    template <class Visit>
    constexpr void for_each(Visit&& visit) const {
        for (std::int32_t y = min.y; y <= max.y; ++y) {
            for (std::int32_t z = min.z; z <= max.z; ++z) {
                for (std::int32_t x = min.x; x <= max.x; ++x) visit(Pos{x, y, z});
            }
        }
    }
    /// Whether `test` holds for some cell.
    template <class Test>
    [[nodiscard]] constexpr bool any_of(Test&& test) const {
        for (std::int32_t y = min.y; y <= max.y; ++y) {
            for (std::int32_t z = min.z; z <= max.z; ++z) {
                for (std::int32_t x = min.x; x <= max.x; ++x) {
                    if (test(Pos{x, y, z})) return true;
                }
            }
        }
        return false;
    }
    friend constexpr bool operator==(GridBox, GridBox) = default;
};

using VoxelPos = GridPos<struct VoxelSpace>;  ///< Voxels from the world origin.
using ChunkPos = GridPos<struct ChunkSpace>;  ///< Chunks from the world origin.
using VoxelBox = GridBox<VoxelPos>;
using ChunkBox = GridBox<ChunkPos>;

inline constexpr VoxelBox world_box = VoxelBox{}.grown(world_limit);

/// Rounds down; division would put voxel -1 in chunk 0.
constexpr ChunkPos chunk_of(VoxelPos p) {
    return {p.x >> chunk_shift, p.y >> chunk_shift, p.z >> chunk_shift};
}
static_assert(chunk_of(VoxelPos{-1, 0, 0}).x == -1);

constexpr ChunkBox chunks_of(VoxelBox box) { return {chunk_of(box.min), chunk_of(box.max)}; }

constexpr VoxelPos origin_of(ChunkPos p) {
    return {p.x * chunk_edge, p.y * chunk_edge, p.z * chunk_edge};
}

constexpr VoxelBox voxels_of(ChunkPos p) {
    return {origin_of(p), origin_of(p).moved(chunk_edge - 1, chunk_edge - 1, chunk_edge - 1)};
}

/// A voxel's place within its chunk: x fastest, then z, then y.
constexpr int index_in_chunk(VoxelPos p) {
    constexpr int mask = chunk_edge - 1;
    return (p.x & mask) + (p.z & mask) * chunk_edge + (p.y & mask) * chunk_area;
}

/// The place of a chunk among the 27 round one: x fastest, then z, then y, each from -1 to 1.
constexpr int index_around(ChunkPos offset) {
    return (offset.y + 1) * 9 + (offset.z + 1) * 3 + offset.x + 1;
}

/// Rounds down. `b` is positive.
constexpr std::int32_t floor_divide(std::int32_t a, std::int32_t b) {
    return a / b - (a % b < 0 ? 1 : 0);
}

/// In chunks, squared.
constexpr std::int64_t distance_squared(ChunkPos a, ChunkPos b) {
    const std::int64_t x = a.x - b.x, y = a.y - b.y, z = a.z - b.z;
    return x * x + y * y + z * z;
}

template <class Pos>
struct GridHash {
    std::size_t operator()(Pos p) const noexcept {
        const std::uint64_t h = static_cast<std::uint64_t>(p.x) * 0x9e3779b97f4a7c15U +
                                static_cast<std::uint64_t>(p.y) * 0xc2b2ae3d27d4eb4fU +
                                static_cast<std::uint64_t>(p.z) * 0x165667b19e3779f9U;
        return h ^ (h >> 32);
    }
};
using ChunkPosHash = GridHash<ChunkPos>;

}  // namespace karst
