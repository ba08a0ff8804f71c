#pragma once
#include "light/optics.hpp"

namespace karst {

inline constexpr std::uint8_t max_light = 31;

/// Red, green, blue and sky, each 0 to `max_light`.
using Light = std::array<std::uint8_t, 4>;

/// A byte for each voxel of a layer in each channel. A row's channels lie together.
template <int Channels>
struct alignas(32) LightLayer {
    std::array<std::array<std::array<std::uint8_t, chunk_edge>, Channels>, chunk_edge> rows;
};

/// Null where a layer has no light, or in the sky's channel none but that of its sunlit voxels.
template <int Channels>
using LightLayers = std::array<std::unique_ptr<LightLayer<Channels>>, chunk_edge>;

/// A chunk's light at one moment. Any thread may read one.
struct ChunkLight {
    std::shared_ptr<const Optics> optics;
    std::shared_ptr<const Sunlit> sunlit;
    std::shared_ptr<const LightLayers<3>> lamps;  ///< Each is null if all its layers would be.
    std::shared_ptr<const LightLayers<1>> sky;

    [[nodiscard]] const LightLayer<3>* lamps_in(int y) const {
        return lamps ? (*lamps)[y].get() : nullptr;
    }
    [[nodiscard]] const LightLayer<1>* sky_in(int y) const {
        return sky ? (*sky)[y].get() : nullptr;
    }

    [[nodiscard]] std::size_t bytes() const {
        std::size_t sum = optics->bytes();
        for (int y = 0; y < chunk_edge && (lamps || sky); ++y)
            sum += (lamps_in(y) != nullptr ? sizeof(LightLayer<3>) : 0) +
                   (sky_in(y) != nullptr ? sizeof(LightLayer<1>) : 0);
        return sum;
    }
    [[nodiscard]] Light at(int index) const {
        const int x = index % chunk_edge, z = index / chunk_edge % chunk_edge,
                  y = index / chunk_area;
        Light levels{0, 0, 0, y >= sunlit->from[index % chunk_area] ? max_light : std::uint8_t{0}};
        if (const auto* layer = sky_in(y)) levels[3] = layer->rows[z][0][x];
        if (const auto* layer = lamps_in(y))
            levels = {layer->rows[z][0][x], layer->rows[z][1][x], layer->rows[z][2][x], levels[3]};
        return levels;
    }
};

/// In the order of `index_around`. Light goes 30 voxels at most, so the levels are the world's own
/// in the middle chunk and for `light_margin` voxels round it.
using LightAround = std::array<ChunkLight, 27>;
inline constexpr int light_margin = chunk_edge - (max_light - 1);

}  // namespace karst
