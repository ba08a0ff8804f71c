#include "net/transport/send_window.hpp"

#include <algorithm>

namespace karst {

void SendWindow::acknowledge(std::size_t bytes, double sent_at, double now) {
    constexpr double gain = 0.4;  // The most that the window changes by in a round trip.
    // Jitter looks like a queue, and must not bring a long path to a crawl.
    constexpr double slowest_bytes_a_second = 32'000;
    const double round_trip = latest_[samples_++ % latest_.size()] = now - sent_at;
    // A route may change for a longer one.
    if (now - minute_began_ > 60) {
        shortest_ = {HUGE_VAL, shortest_[0]};
        minute_began_ = now;
    }
    shortest_[0] = std::min(shortest_[0], round_trip);
    const double base = std::ranges::min(shortest_);
    // The least of a few, since one that was lost and sent again says nothing of the queue.
    const double queue = std::max(std::ranges::min(latest_) - base, 0.0);
    if (2 * in_flight_ >= size()) filled_at_ = now;
    in_flight_ -= bytes;
    // A window that is not used has shown nothing of the path.
    const double most = sent_at <= filled_at_ ? 1 : 0;
    size_ += gain * static_cast<double>(bytes) * std::clamp(1 - queue / target_seconds, -1.0, most);
    size_ = std::min<double>(std::max<double>({size_, min_bytes, slowest_bytes_a_second * base}),
                             max_bytes);
}

}  // namespace karst
