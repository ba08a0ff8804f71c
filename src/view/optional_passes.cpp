#include "view/optional_passes.hpp"

#include <algorithm>
#include <utility>

namespace karst {

void PassShedder::note(double gpu, double between_frames, double period) {
    if (period <= 0) return;
    const bool is_slow = gpu > 0 ? gpu > 0.8 * period : between_frames > 1.4 * period;
    const bool has_room = gpu > 0 ? gpu < 0.55 * period : !is_slow;
    // Without a clock one late frame may be anybody's fault, so more are needed.
    strain_ += ((is_slow ? 1 : 0) - strain_) / (gpu > 0 ? 4 : 16);
    calm_ = has_room ? calm_ + period : 0;
    if (strain_ > 0.5 && shed_ < optional_pass_names.size()) {
        ++shed_;
        strain_ = 0;
        // Each step up that fails makes the next wait longer.
        if (std::exchange(is_on_trial_, false)) patience_ = std::min(2 * patience_, 120.0);
    } else if (calm_ > patience_ && shed_ > 0) {
        --shed_;
        calm_ = 0;
        is_on_trial_ = true;
    }
}

}  // namespace karst
