// Textures made by code for smooth rock.
#pragma once
#include "voxel/material.hpp"

namespace karst {

/// Two textures that tile, each over 4 m.
struct Relief {
    static constexpr int side = 256;
    static constexpr Color grey{170, 170, 170};

    Image tone;  ///< Round `grey`, to be tinted.
    Image
        slopes;  ///< In linear light: the slope along each axis over 4, plus 0.5; then the height.
};

/// Made once, on first use.
[[nodiscard]] const Relief& relief_of(Pattern pattern);
/// One texel of its `tone`, without the making of the rest.
[[nodiscard]] Color relief_tone(Pattern pattern, int x, int y);
/// Makes those of the smooth materials ahead of their use, with checkpoints.
void prepare_reliefs(const MaterialTable& materials);

}  // namespace karst
