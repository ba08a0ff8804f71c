#include "net/client/interpolation_buffer.hpp"

#include <utility>

#include <bit>
#include <glm/common.hpp>

namespace karst {
namespace {

constexpr double longest_gap = 0.4;  ///< Seconds. After a longer one they have been standing still.
constexpr double fastest = 100;      ///< Metres a second. Anything faster is a teleport.
constexpr double spare_seconds = 0.06;  ///< For a pose snapshot that comes late.
constexpr std::size_t max_samples = 64;

Pose between(const Pose& a, const Pose& b, double part) {
    return {glm::mix(a.position, b.position, part), glm::slerp(a.rotation, b.rotation, part)};
}

}  // namespace

void InterpolationBuffer::add(const PoseSnapshot& snapshot) {
    const auto stamp = std::bit_cast<std::uint16_t>(snapshot.time);
    const double gap = static_cast<std::int16_t>(stamp - last_stamp_.value_or(stamp)) / 1000.0;
    const bool is_first = !std::exchange(last_stamp_, stamp);
    const double time =
        samples_.back().time + (is_first || std::abs(gap) > 10 ? longest_gap : std::max(gap, 1e-3));
    if (gap > 0 && gap < longest_gap) gap_ = std::max(gap, gap_ * 0.99);
    samples_.push_back({time, snapshot.presence});
    if (samples_.size() > max_samples) samples_.pop_front();
    // Jitter is averaged out, but a clock that is far off is set at once.
    present_ = is_first || std::abs(time - present_) > longest_gap
                   ? time
                   : std::lerp(present_, time, 0.05);
    if (is_first) playhead_ = present_ - (gap_ + spare_seconds);
}

void InterpolationBuffer::advance(double seconds) {
    present_ += seconds;
    playhead_ += seconds;
    const double behind = present_ - (gap_ + spare_seconds) - playhead_;
    playhead_ += std::abs(behind) > longest_gap
                     ? behind
                     : std::clamp(behind, -0.1, 0.1) * std::min(seconds * 2, 1.0);
    while (samples_.size() > 2 && samples_[1].time <= playhead_) samples_.pop_front();
}

Presence InterpolationBuffer::now() const {
    if (samples_.size() == 1 || playhead_ >= samples_[1].time)
        return samples_[std::min<std::size_t>(1, samples_.size() - 1)].presence;
    const Presence &from = samples_[0].presence, &to = samples_[1].presence;
    const double whole = samples_[1].time - samples_[0].time,
                 span = whole >= longest_gap ? gap_ : whole;
    const double part = std::max(1 - (samples_[1].time - playhead_) / span, 0.0);
    if (glm::distance(from.feet, to.feet) > fastest * std::max(span, 0.02)) return from;
    Presence blend{
        glm::mix(from.feet, to.feet, part), between(from.head, to.head, part), {}, to.lamp};
    for (std::size_t side = 0; side < 2; ++side) {
        const std::optional<Pose>&a = from.hands[side], &b = to.hands[side];
        if (a && b) blend.hands[side] = between(*a, *b, part);
    }
    return blend;
}

}  // namespace karst
