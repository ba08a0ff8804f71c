#pragma once
#include "mesh/marching_cubes.hpp"
#include "scene/far_prefabs.hpp"
#include "terrain/coarse_ground.hpp"

namespace karst {

struct FarView {
    std::shared_ptr<const FarMesh> mesh;  ///< Null if there is nothing to draw.
    bool has_detail = false;              ///< Whether a finer level may show anything more.
};

/// Meshes parcels from the recipe, with what players have changed in them. Owns working memory, so
/// each thread needs its own.
class FarMesher {
public:
    /// `recipe` must outlive this.
    explicit FarMesher(const Recipe& recipe) : recipe_(recipe) {}

    /// `works` has those of the parcel's chunks and of the ones round it.
    [[nodiscard]] FarView mesh(Parcel parcel, const WorkMap& works);

private:
    struct Level {
        Level(const Recipe& recipe, int level)
            : ground(recipe, level),
              survey(recipe, ground.tape(), Parcel{level}.step()),
              prefabs(recipe, level) {}

        CoarseGround ground;
        Survey survey;
        FarPrefabs prefabs;
    };

    void dig(Parcel parcel, const WorkMap& works);
    /// In cells: the depth at a place that the next coarser level's samples give.
    [[nodiscard]] float coarser_depth(glm::vec3 place) const;
    void add_surface(Parcel parcel, Survey& survey, FarMesh& mesh);

    const Recipe& recipe_;
    std::array<std::unique_ptr<Level>, Parcel::max_level + 1> levels_;
    ChunkDensities densities_{};
    std::vector<Density> grid_;
    MarchingCubes cubes_;
};

}  // namespace karst
