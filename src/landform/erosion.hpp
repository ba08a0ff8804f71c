#pragma once
#include "landform/valleys.hpp"

namespace karst {

/// A massif's valleys: to the north, south, west and east.
using Rim = std::array<Valley, 4>;

/// Erodes a massif to the steady state of the stream power law, by multigrid: each grid starts from
/// the one of half its cells, so coarse ones serve as levels of detail. `cells` is a power of 2
/// from 16 to `massif_cells`. Every inner node ends above its receiver, so there are no pits.
/// It has checkpoints, and must be given the same objects when it goes on with `unfinished`.
[[nodiscard]] LandGrid erode(const DrainageSettings& settings, const LatticeWarp& warp,
                             glm::ivec2 massif, const Rim& rim, int cells, Columns& columns,
                             Unfinished& unfinished);

}  // namespace karst
