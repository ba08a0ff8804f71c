#pragma once
#include <array>
#include <cmath>
#include <cstddef>

namespace karst {

/// Delay-based congestion control, after LEDBAT (RFC 6817). It takes a round trip that is longer
/// than the shortest of late for a queue on the path, and sizes the window to keep that queue
/// short. So a download over a slow uplink hardly delays the others who share it.
class SendWindow {
public:
    static constexpr std::size_t min_bytes = 2400, max_bytes = 64 << 10;
    static constexpr double target_seconds = 0.03;  ///< Of queueing.

    [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(size_); }
    [[nodiscard]] std::size_t in_flight() const { return in_flight_; }
    /// A window goes in several packets, so that each round trip is timed several times.
    [[nodiscard]] static std::size_t packet_bytes(std::size_t window) {
        return window / 4 < 1100 ? 1100 : window / 4;
    }

    void send(std::size_t bytes) { in_flight_ += bytes; }
    /// Both times are in seconds.
    void acknowledge(std::size_t bytes, double sent_at, double now);

private:
    double size_ = 2 * min_bytes;
    std::size_t in_flight_ = 0;
    /// Round trips: the last few, and the shortest of this minute and of the one before.
    std::array<double, 4> latest_{};
    std::array<double, 2> shortest_{HUGE_VAL, HUGE_VAL};
    std::size_t samples_ = 0;
    double minute_began_ = 0, filled_at_ = -HUGE_VAL;
};

}  // namespace karst
