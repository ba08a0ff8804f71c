#pragma once
#include <map>

#include "lod/edit_summary.hpp"
#include "terrain/site_planner.hpp"
#include "terrain/terrain_sampler.hpp"

namespace karst {

/// Stands a few boxes where each scattered prefab and each building will be. Each thread needs its
/// own.
class LodPrefabs {
public:
    /// For LOD nodes of one level. `recipe` must outlive this.
    LodPrefabs(const Recipe& recipe, int level);

    /// Those that may clear a node's prefabs away.
    [[nodiscard]] std::vector<SitePlanRef> sites_round(LodNode lod_node) const;
    /// `sampler` is for that level, and `sites` are those round the node.
    void add_boxes(LodNode lod_node, TerrainSampler& sampler, const std::vector<SitePlanRef>& sites,
                   const EditSummaryMap& edit_summaries, std::vector<LodBox>& boxes) const;

    void add_buildings(LodNode lod_node, const EditSummaryMap& edit_summaries,
                       std::vector<LodBox>& boxes) const;

private:
    /// Some layers of a prefab, as one upright box round their middle.
    struct Tier {
        int first, layers;
        double area;              ///< The mean of theirs.
        glm::vec3 plain, tinted;  ///< Together they make its mean colour.
    };

    static std::vector<Tier> tiers_of(const Prefab& prefab, const MaterialTable& materials,
                                      int level);

    const Recipe& recipe_;
    std::map<const Prefab*, std::vector<Tier>> tiers_;
};

}  // namespace karst
