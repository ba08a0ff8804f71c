#pragma once
#include <array>
#include <cstdint>
#include <vector>

#include "core/chunk.hpp"
#include "terrain/distance.hpp"
#include "terrain/recipe.hpp"

namespace karst {

/// Makes a recipe's chunks, each a pure function of the recipe and its position.
/// Owns working memory, so each thread needs its own.
class Generator {
public:
    /// `recipe` must outlive this.
    explicit Generator(const Recipe& recipe);

    [[nodiscard]] Chunk generate(ChunkPos pos);

    /// True only if the whole box is air. Samples nothing, so the box may be of any size.
    [[nodiscard]] bool is_surely_air(const VoxelBox& box);

private:
    using Mask = RowMask;

    Mask& mask_of(Material material);
    /// Each fills `solid_` for the chunk, and returns where it is left solid after carving.
    Mask find_ground(ChunkPos pos);
    Mask find_ground_and_densities(ChunkPos pos);
    void grow_scatters(ChunkPos pos);
    /// Makes the densities agree with the materials.
    void settle_densities();
    void lay_layers(std::int32_t y, Mask& bare);
    void lay_lodes(std::int32_t y);
    /// Turns the masks into voxels, and draws the structures on those.
    [[nodiscard]] Chunk paint(ChunkPos pos);
    [[nodiscard]] Stains find_stains(const Chunk& chunk, std::int32_t y);

    const Recipe& recipe_;
    Evaluator evaluator_;
    DistanceSampler distances_;
    ChunkDensities densities_{};
    bool needs_densities_;
    int deepest_layer_ = 0;
    std::vector<std::uint32_t> solid_;  ///< The chunk, and as much above as the layers look at.
    std::vector<Material> materials_;   ///< Those of the chunk in hand; air is first.
    std::vector<Mask> masks_;           ///< Where each of them is. They never overlap.
};

}  // namespace karst
