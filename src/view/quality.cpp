#include "view/quality.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace karst {

double DisplayPeriod::note(double predicted, double hertz) {
    if (hertz > 0) return period_ = 1 / hertz;
    if (predicted <= 0) return period_;
    if (period_ == 0) last_ = predicted;
    if (period_ == 0 || predicted < period_) period_ = predicted;
    // A steady period that is no multiple of the shortest means that the display has been slowed.
    constexpr int frames_to_be_sure = 90;
    const double multiple = predicted / period_;
    const bool is_steady = std::abs(predicted / std::exchange(last_, predicted) - 1) < 0.01;
    frames_unexplained_ =
        is_steady && std::abs(multiple - std::round(multiple)) > 0.05 ? frames_unexplained_ + 1 : 0;
    if (frames_unexplained_ == frames_to_be_sure) period_ = predicted;
    return period_;
}

void DynamicResolution::note(double gpu_seconds, double period) {
    if (gpu_seconds <= 0 || period <= 0) return;
    // The runtime needs some of the period too. Timings come two frames late, so each takes only a
    // part of the step that it calls for.
    const double load = gpu_seconds / period;
    if (load > 0.85) {
        const double factor = std::max(std::pow(0.8 / load, 0.2), 0.9);
        if (scale_ == least_scale) reach_ = std::max(reach_ * factor, least_reach);
        scale_ = std::max(scale_ * factor, least_scale);
    } else if (load < 0.7) {
        if (reach_ == 1) scale_ = std::min(scale_ + 0.002, 1.0);
        reach_ = std::min(reach_ + 0.002, 1.0);
    }
}

void DynamicResolution::note_pace(double seconds, double period) {
    if (seconds <= 0 || period <= 0) return;
    // One late frame may be anybody's fault.
    lateness_ += (double{seconds > 1.4 * period ? 1.0 : 0.0} - lateness_) / 16;
    calm_ += std::min(seconds, period);
    if (lateness_ > 0.25) {
        // A frame on time tells nothing of what it had to spare, so only a step up can find that
        // out. Each that fails makes the next wait longer.
        if (calm_ > patience_) patience_ = std::min(2 * patience_, 120.0);
        note(1.2 * period, period);
        lateness_ = 0.1;
        calm_ = 0;
    } else if (calm_ > patience_ && lateness_ < 0.05) {
        note(0.5 * period, period);
    }
}

}  // namespace karst
