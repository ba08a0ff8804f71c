#pragma once
#include <functional>

#include "landform/cave_leg.hpp"
#include "landform/conduits.hpp"

namespace karst {

/// Sweeps passages along the conduits: canyons and keyholes above the water table, with a shaft and
/// a waterfall at each pitch, and tubes with flooded loops at it. Adds the dry levels that the
/// water has left, and chambers with their fallen blocks and rimstone pools. `land` gives the
/// height under which a passage may lie at a place, which is very low outside the massif.
[[nodiscard]] std::vector<CaveLeg> sweep_passages(const Conduits& conduits,
                                                  const std::function<double(glm::dvec2)>& land,
                                                  std::uint64_t seed);

}  // namespace karst
