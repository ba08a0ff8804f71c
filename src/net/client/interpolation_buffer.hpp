#pragma once
#include <deque>

#include "net/messages.hpp"

namespace karst {

/// Snapshot interpolation: turns a friend's pose snapshots, which come unevenly and not all, into
/// smooth movement. It plays them back by the friend's own clock, far enough behind to have the
/// next at hand.
class InterpolationBuffer {
public:
    /// Where they are until they are first seen to move.
    explicit InterpolationBuffer(const Presence& presence) : samples_{{0, presence}} {}

    void add(const PoseSnapshot& snapshot);
    void advance(double seconds);
    [[nodiscard]] Presence now() const;
    [[nodiscard]] const Presence& latest() const { return samples_.back().presence; }

private:
    struct Sample {
        double time;  ///< Seconds, as are those below.
        Presence presence;
    };

    std::deque<Sample> samples_;
    std::optional<std::uint16_t> last_stamp_;
    double playhead_ = 0;
    double present_ = 0;  ///< What the newest sample would say if one came now.
    double gap_ = 0.05;   ///< The longest lately between samples, while they move.
};

}  // namespace karst
