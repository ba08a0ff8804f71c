#pragma once
#include "light/optics.hpp"

namespace karst {

inline constexpr std::uint8_t max_light = 31;

/// Red, green, blue and sky, each 0 to `max_light`.
using Light = std::array<std::uint8_t, 4>;

/// A byte for each voxel of a chunk in each channel. A row's channels lie together.
template <int Channels>
struct alignas(64) LightRows {
    std::array<std::array<std::array<std::uint8_t, chunk_edge>, Channels>, chunk_area> rows;
};

/// A chunk's light at one moment. Any thread may read one.
struct ChunkLight {
    std::shared_ptr<const Optics> optics;
    std::shared_ptr<const Sunlit> sunlit;
    std::shared_ptr<const LightRows<3>> lamps;  ///< Null if they are all 0.
    std::shared_ptr<const LightRows<1>> sky;    ///< Null if only the sunlit voxels have any.

    [[nodiscard]] std::size_t bytes() const {
        return optics->bytes() + (lamps ? sizeof *lamps : 0) + (sky ? sizeof *sky : 0);
    }
    [[nodiscard]] std::uint8_t sky_at(int row, int x) const {
        if (sky) return sky->rows[row][0][x];
        return row / chunk_edge >= sunlit->from[row % chunk_edge * chunk_edge + x] ? max_light : 0;
    }
    [[nodiscard]] Light at(int index) const {
        const int row = index / chunk_edge, x = index % chunk_edge;
        if (!lamps) return {0, 0, 0, sky_at(row, x)};
        const auto& colors = lamps->rows[row];
        return {colors[0][x], colors[1][x], colors[2][x], sky_at(row, x)};
    }
};

/// In the order of `index_around`. Light goes 30 voxels at most, so the levels are the world's own
/// in the middle chunk and for `light_margin` voxels round it.
using LightAround = std::array<ChunkLight, 27>;
inline constexpr int light_margin = chunk_edge - (max_light - 1);

}  // namespace karst
