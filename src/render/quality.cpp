#include "render/quality.hpp"

#include <algorithm>
#include <cmath>

namespace karst {

void Governor::note(double gpu_seconds, double period) {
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

}  // namespace karst
