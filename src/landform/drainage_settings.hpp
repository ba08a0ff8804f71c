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
    /// No land lies further from y = 0, nor any plain height twice as far.
    static constexpr double height_limit = 4096;
    static constexpr double widest_river = 80, thickest_beds = 1000;

    Tape tape;  ///< Of the four formulas, which ignore y.
    NodeId base = Tape::zero, uplift = Tape::zero, summit = Tape::zero, sinks = Tape::zero;
    std::uint64_t seed = 0;
    int spacing = 2048;              ///< Between the main valleys.
    double talus = 1.2;              ///< The slope that a hillside tends to.
    double source = 6e4;             ///< The catchment at which a stream begins.
    double width = 5;                ///< Of a river that drains a square kilometre.
    double plains = 40;              ///< Of its flood plain.
    double lakes = 0.2;              ///< The chance of one where main valleys meet.
    double sea = -2 * height_limit;  ///< Its surface, as mapped. No spring lies lower.
    Beds beds;

    /// At least a voxel's diagonal across, so that its water is all of a piece.
    [[nodiscard]] double half_width(double area) const {
        return std::clamp(0.5e-3 * width * std::sqrt(area), 0.9, widest_river / 2);
    }
    /// From the middle of a river to the edge of its flood plain.
    [[nodiscard]] float plain_reach(float area) const {
        return area > 16e4F ? static_cast<float>(0.5e-3 * plains) * (std::sqrt(area) - 400) : 0;
    }
};

/// Of a channel that drains `area`: the steady state of the stream power law, with a concavity of
/// 7/16 so that it needs only square roots. Towards a ridge it tends to `talus`.
[[nodiscard]] inline float channel_slope(float area, float uplift, float talus) {
    const float root = std::sqrt(area * 1e-4F),
                lifted = uplift * std::sqrt(std::sqrt(std::sqrt(root)));
    return lifted * talus / std::sqrt(lifted * lifted + talus * talus * root * root);
}

/// Metres by which a plateau's valley lies under its summit.
[[nodiscard]] inline float valley_depth(float area) { return 1.5F * std::sqrt(std::sqrt(area)); }

/// How far the land rises in `length` from `height`. It levels off at the summit, but never wholly,
/// so a plateau has its valleys, and every place a lower neighbour.
[[nodiscard]] inline float rise_of(float height, float length, float slope, float summit) {
    const float rise = length * slope, left = std::max(summit - height, 0.F);
    return std::min(rise, left * rise / (rise + 25)) + 0.03F * rise + 0.002F * length + 0.01F;
}

}  // namespace karst
