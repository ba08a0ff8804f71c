#pragma once
#include <algorithm>
#include <cmath>
#include <optional>

#include "field/tape.hpp"
#include "landform/beds.hpp"

namespace karst {

/// A recipe's [drainage], and the laws that follow from it. Lengths are metres, and areas square
/// metres. Heights are plain ones, from before the beds map them, unless they say otherwise.
struct DrainageSettings {
    static constexpr int min_spacing = 1024, max_spacing = 4096;
    /// No land lies further from y = 0.
    static constexpr double height_limit = 4096;
    static constexpr double widest_river = 80, widest_meander = 56;

    Tape tape;  ///< Of the four formulas, which ignore y.
    NodeId base = Tape::zero, uplift = Tape::zero, summit = Tape::zero, sinks = Tape::zero;
    std::uint64_t seed = 0;
    int spacing = 2048;              ///< Between the main valleys.
    double talus = 1.2;              ///< The slope that a hillside tends to.
    double source = 6e4;             ///< The catchment at which a stream begins.
    double width = 5;                ///< Of a river that drains a square kilometre.
    double plains = 40;              ///< Of its flood plain.
    double lakes = 0.2;              ///< The chance of one where main valleys meet.
    double sea = -2 * height_limit;  ///< Its surface, as mapped.
    Beds beds;

    /// How far the land rises in `length` from `height`, up a channel that drains `area`. This is
    /// the steady state of the stream power law, with a concavity of 7/16 so that it needs only
    /// square roots. It is never level, so every place has a lower neighbour.
    [[nodiscard]] double rise(double height, double length, double area, double own_uplift,
                              double own_summit) const {
        const double root = std::sqrt(area * 1e-4);
        const double fluvial = own_uplift * std::sqrt(std::sqrt(std::sqrt(root))) / root;
        const double slope = fluvial * talus / std::sqrt(fluvial * fluvial + talus * talus);
        return std::min(length * slope, std::max(own_summit - height, 0.0) * 0.7) + 0.003 * length +
               0.01;
    }
    /// At least a voxel's diagonal across, so that its water is all of a piece.
    [[nodiscard]] double half_width(double area) const {
        return std::clamp(0.5e-3 * width * std::sqrt(area), 0.9, widest_river / 2);
    }
    /// From the middle of a river to the edge of its flood plain.
    [[nodiscard]] double plain_reach(double area) const {
        return 0.5e-3 * plains * std::max(std::sqrt(area) - 400, 0.0);
    }
};

}  // namespace karst
