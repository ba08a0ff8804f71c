#pragma once
#include "landform/land_tile.hpp"

namespace karst {

/// Stands for no height at all, either way.
inline constexpr double no_height = 1e6;

/// What the reaches near a place make of it, in whatever order they come. Heights are as the beds
/// map them.
///
/// Ground that is held between `lowest` and `highest` has a bed under the water, and a bank above
/// it on every side, so water never stands as a wall. Where waters of two levels meet, the one
/// falls into the other.
struct Banks {
    /// Metres by which a bed or a bank may lie beyond the plain heights that a bucket gives.
    static constexpr double margin = 5;

    /// `reach` is the tile's. No stream is drawn narrower than `least_half_width`.
    Banks(std::span<const Reach* const> reaches, glm::dvec2 place, double reach,
          double least_half_width, const DrainageSettings& settings);

    double shore;               ///< Metres from the water's edge, up to `reach`; below 0 in it.
    double level = -no_height;  ///< Of the water here, or else of the nearest.
    double lowest = -no_height, highest = no_height;
    glm::dvec2 current{};  ///< Metres a second.
};

}  // namespace karst
