#pragma once
#include "lod/coarse_ground.hpp"
#include "lod/lod_prefabs.hpp"
#include "mesh/marching_cubes.hpp"

namespace karst {

struct LodView {
    std::shared_ptr<const LodMesh> mesh;  ///< Null if there is nothing to draw.
    bool has_detail = false;              ///< Whether a finer level may show anything more.
};

/// Meshes LOD nodes from the recipe, with what players have changed in them. Owns working memory,
/// so each thread needs its own.
class LodMesher {
public:
    /// `recipe` must outlive this.
    explicit LodMesher(const Recipe& recipe) : recipe_(recipe) {}

    /// `edit_summaries` has those of the LOD node's chunks and of the ones round it.
    [[nodiscard]] LodView mesh(LodNode lod_node, const EditSummaryMap& edit_summaries);

private:
    struct LevelSamplers {
        LevelSamplers(const Recipe& recipe, int its_level)
            : level(its_level),
              ground(recipe, level),
              sampler(recipe, ground.tape(), LodNode{level}.step()) {}

        int level;
        CoarseGround ground;
        TerrainSampler sampler;
    };

    void dig(LodNode lod_node, const EditSummaryMap& edit_summaries);
    /// In cells: the depth at a place that the next coarser level's samples give.
    [[nodiscard]] float coarser_depth(glm::vec3 position) const;
    void add_surface(LodNode lod_node, TerrainSampler& sampler, LodMesh& mesh);

    const Recipe& recipe_;
    /// Of the latest level alone, since their working memory comes to megabytes.
    std::unique_ptr<LevelSamplers> samplers_;
    std::array<std::unique_ptr<LodPrefabs>, LodNode::max_level + 1> prefabs_;
    ChunkDensities densities_{};
    std::vector<Density> grid_;
    MarchingCubes cubes_;
};

}  // namespace karst
