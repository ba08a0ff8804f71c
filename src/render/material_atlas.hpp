#pragma once
#include <glm/vec3.hpp>
#include <map>
#include <vector>

#include "voxel/material.hpp"

namespace karst {

/// How the shaders draw one side of a material.
struct SurfaceParameters {
    enum Flags : std::uint32_t {
        mottled = 1U << 16,    ///< Its tone drifts across the landscape.
        shuffle_x = 1U << 17,  ///< Each block starts the texture at a random column,
        shuffle_y = 1U << 18,  ///< and row, which hides the tiling.
        molten = 1U << 19,     ///< Its heat shifts with time.
        large =
            1U << 21,  ///< It lies among the large textures of blocks. Bit 20 is the shaders' own.
        has_maps = 1U << 22,  ///< The next layer has its slopes, its emission and its gloss.
        sways = 1U << 23,     ///< In the wind.
    };

    static constexpr int relief_shift = 24,
                         relief_steps = 60;  ///< The top byte holds MaterialInfo::relief.

    glm::vec3 tint;
    std::uint32_t layer_and_flags;  ///< Smooth rock has its slopes in the next layer.
    float gloss, glow;
    float emission;  ///< How brightly it shines; 0 unless it emits light.
    float mean;      ///< Of the linear red, green and blue of its colour.
};

/// The mip chains of an atlas's pictures, by picture and side. The next atlas takes those that it
/// shares from here, and leaves its own.
using MipCache = std::map<std::pair<std::shared_ptr<const Image>, int>, std::vector<Image>>;

/// Every texture of a world. Each has a layer to itself, so no mip level bleeds into another's. The
/// layers of an array are of one size, so smooth rock has an array of its own, and blocks have two.
/// The standalone quality puts all blocks in the first, and shrinks large pictures to fit.
struct MaterialAtlas {
    static constexpr int max_side = 512;

    explicit MaterialAtlas(const MaterialTable& materials, bool is_standalone = false,
                           MipCache* cache = nullptr);

    /// Top, side and bottom for every material that there could be, since a mesh may outlive its
    /// recipe by some frames.
    std::vector<SurfaceParameters> looks;
    using TextureArray =
        std::vector<std::vector<Image>>;  ///< By mip level, then layer. None is empty.
    TextureArray rock, small_blocks, large_blocks;
};

}  // namespace karst
