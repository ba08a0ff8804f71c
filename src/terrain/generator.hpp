#pragma once
#include <unordered_map>

#include "terrain/material_masks.hpp"
#include "terrain/scatter.hpp"
#include "terrain/sdf_sampler.hpp"
#include "voxel/chunk.hpp"

namespace karst {

/// Makes a recipe's chunks, each a pure function of the recipe and its position. It is fastest up
/// and down a column of chunks. Owns working memory, so each thread needs its own.
class Generator {
public:
    /// `recipe` must outlive this.
    explicit Generator(const Recipe& recipe);

    [[nodiscard]] Chunk generate(ChunkPos pos);
    /// True only if the whole box is air. Samples nothing, so the box may be of any size.
    [[nodiscard]] bool is_surely_air(const VoxelBox& box);
    /// A height above which that column of chunks has only air. It samples what ignores y.
    [[nodiscard]] std::int32_t ceiling(ChunkPos pos);

private:
    using Mask = RowMask;

    /// Each fills `solid_` for the chunk, and returns where it is left solid after carving.
    Mask find_ground(ChunkPos pos);
    Mask find_ground_and_densities(ChunkPos pos);
    /// For ground of cubes, once its materials are laid. Most chunks need none.
    void find_densities_if_needed(ChunkPos pos);
    void carve_densities();
    void grow_scatters(ChunkPos pos);
    /// Makes the densities agree with the materials.
    void settle_densities();
    void assign_materials(std::int32_t y, const Mask& ground);
    void flood(std::int32_t y);
    /// Gives the rivers' top voxels their part of a metre, so that their surfaces slope.
    void slope_waters(const Chunk& chunk, std::int32_t y,
                      std::unique_ptr<ChunkAttributes>& attributes);
    void place_scatters(ChunkPos pos, const Mask& ground, Canvas& canvas);
    /// Turns the masks into voxels, and draws the structures on those.
    [[nodiscard]] Chunk paint(ChunkPos pos, const Mask& ground);
    [[nodiscard]] AttributeRuns find_attributes(const Chunk& chunk, std::int32_t y);

    const Recipe& recipe_;
    Evaluator evaluator_;
    Scatterer scatterer_;
    SdfSampler distances_;
    ChunkDensities densities_{}, hollow_{};
    bool has_densities_ = false, has_hollow_ = false;  ///< Of the chunk in hand.
    std::optional<Mask> watered_;  ///< What the drainage has filled of it, if anything.
    bool grows_shapes_, has_smooth_ground_;
    int deepest_layer_ = 0;
    std::int32_t last_ceiling_ = 0;
    std::unordered_map<ChunkPos, std::int32_t, ChunkPosHash> ceilings_;  ///< Of recent columns.
    std::vector<std::uint32_t> solid_;  ///< The chunk, and as much above as the layers look at.
    MaterialMasks slots_;               ///< Of the chunk in hand.
};

}  // namespace karst
