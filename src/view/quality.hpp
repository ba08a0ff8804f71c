#pragma once
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "voxel/coords.hpp"

namespace karst {

/// What a kind of device can draw in a frame.
struct Quality {
    std::string_view name;
    double view;             ///< Metres, at most.
    std::size_t triangles;   ///< For each view, at most.
    double detail;           ///< As in SceneOptions.
    std::size_t cascades;    ///< Of the sun's shadows.
    bool has_short_shaders;  ///< Those in render/shaders/standalone.
};

/// A standalone headset draws 750,000 triangles for both eyes together.
inline constexpr std::array<Quality, 2> qualities = {
    {{"desktop", max_view_metres, SIZE_MAX, 128, 4, false},
     {"standalone", 1536, 375'000, 64, 1, true}}};

/// Finds the display's own period. The one that a runtime predicts is a multiple of that while it
/// paces a late program at a half or a third of the rate.
class DisplayPeriod {
public:
    /// Each frame, in seconds. `hertz` is the display's rate if the runtime tells it, and else 0.
    [[nodiscard]] double note(double predicted, double hertz = 0);

private:
    double period_ = 0, last_ = 0;
    int frames_unexplained_ = 0;
};

/// Dynamic resolution: gives up resolution, and then view distance, to keep the GPU within the
/// display's period.
class DynamicResolution {
public:
    static constexpr double least_scale = 0.6, least_reach = 0.35;

    void note(double gpu_seconds, double period);
    /// In place of that where the GPU has no clock, as in a browser: `seconds` lie between this
    /// frame and the one before.
    void note_pace(double seconds, double period);

    /// Parts of each side of the picture, and of the view distance.
    [[nodiscard]] double scale() const { return scale_; }
    [[nodiscard]] double reach() const { return reach_; }

private:
    double scale_ = 1, reach_ = 1;
    double lateness_ = 0;  ///< The share of recent frames that missed the display's beat.
    double calm_ = 0, patience_ = 2;  ///< Seconds since the last step down, and before a step up.
};

}  // namespace karst
