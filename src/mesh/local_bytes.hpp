#pragma once
#include <array>
#include <cstdint>

#include "voxel/coords.hpp"

namespace karst {

/// Of a position within a chunk.
inline std::array<std::uint8_t, 3> bytes_of(VoxelPos p) {
    return {static_cast<std::uint8_t>(p.x), static_cast<std::uint8_t>(p.y),
            static_cast<std::uint8_t>(p.z)};
}

}  // namespace karst
