#pragma once
#include <algorithm>

namespace karst {

/// A rate limit: a store that fills steadily, and may be overdrawn by one purchase.
class TokenBucket {
public:
    constexpr TokenBucket(double each_second, double most)
        : rate_(each_second), most_(most), level_(most) {}

    /// `now` is in seconds, and never goes back.
    [[nodiscard]] bool has_some(double now) {
        level_ = std::min(level_ + (now - filled_at_) * rate_, most_);
        filled_at_ = now;
        return level_ > 0;
    }
    void spend(double amount) { level_ -= amount; }

private:
    double rate_, most_, level_, filled_at_ = 0;
};

}  // namespace karst
