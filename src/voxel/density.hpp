// A truncated signed distance field (SDF): where the surface of smooth rock lies between the
// centres of voxels.
#pragma once
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "voxel/coords.hpp"

namespace karst {

/// The depth of a voxel's centre in smooth rock: (density - 0.5) / 64 metres, up to about 2 either
/// way. The half step means that no centre lies on the surface, so no triangle is degenerate.
///
/// It is positive in smooth material and not in air or liquid. A cube may hold any: the smooth
/// surface runs on through it, so that the two overlap and leave no gap.
using Density = std::int8_t;
using ChunkDensities = std::array<Density, chunk_volume>;

inline constexpr int density_steps = 64;
inline constexpr Density deep_inside = 127, far_outside = -126;
/// Densities saturate within this many voxels of the surface.
inline constexpr int density_reach = 2;

/// For a centre that is `distance` metres, of either sign, from the surface.
constexpr Density make_density(bool inside, double distance) {
    // Round distances fall on a step's edge; the nudge keeps rounding errors from tipping them.
    const double steps = (distance < 0 ? -distance : distance) * density_steps + 1e-6;
    const int whole = static_cast<int>(std::min(steps, deep_inside - 1.0));
    return static_cast<Density>(inside ? whole + 1 : -whole);
}

constexpr Density density_at_depth(double depth) { return make_density(depth > 0, depth); }
constexpr double depth_of(Density density) { return (density - 0.5) / density_steps; }

/// A bit for each of a row of 32 densities that is in smooth rock.
inline std::uint32_t mark_inside(const Density* row) {
    std::uint32_t bits = 0;
    for (int x = 0; x < chunk_edge; x += 8) {
        std::uint64_t bytes = 0;
        std::memcpy(&bytes, row + x, 8);
        // A byte's top bit ends up set if its low bits are not 0 and its sign is clear.
        constexpr std::uint64_t low_bits = 0x7f7f7f7f7f7f7f7f;
        const std::uint64_t positive = ((bytes & low_bits) + low_bits) & ~bytes & ~low_bits;
        bits |= static_cast<std::uint32_t>(positive * 0x0002040810204081 >> 56) << x;
    }
    return bits;
}

}  // namespace karst
