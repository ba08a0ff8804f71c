#pragma once
#include <map>

#include "scene/works.hpp"
#include "terrain/survey.hpp"

namespace karst {

/// Stands a few boxes where each scattered prefab will be. Each thread needs its own.
class FarPrefabs {
public:
    /// For parcels of one level. `recipe` must outlive this.
    FarPrefabs(const Recipe& recipe, int level);

    /// `survey` is for that level.
    void add_boxes(Parcel parcel, Survey& survey, const WorkMap& works,
                   std::vector<FarBox>& boxes) const;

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
