#include "core/checkpoint.hpp"

#include <cmath>
#include <utility>

#include "core/stopwatch.hpp"

namespace karst {
namespace {

/// The attempt that a thread is within, for as long as this lives.
class Attempt {
public:
    Attempt(double seconds, const std::atomic<bool>& cancelled, int& count)
        : seconds_(seconds), cancelled_(cancelled), count_(count) {}
    ~Attempt() { current = outer_; }
    Attempt(const Attempt&) = delete;
    Attempt& operator=(const Attempt&) = delete;

    [[nodiscard]] bool is_over() const { return cancelled_ || spent_.seconds() >= seconds_; }
    void count_afresh() const { count_ = 0; }

    static inline thread_local const Attempt* current = nullptr;

private:
    double seconds_;
    const std::atomic<bool>& cancelled_;
    int& count_;
    Stopwatch spent_;
    const Attempt* outer_ = std::exchange(current, this);
};

}  // namespace

void checkpoint() {
    if (Attempt::current != nullptr && Attempt::current->is_over()) throw GivenUp();
}

void checkpoint_in_loop(bool has_resumed) {
    if (has_resumed && Attempt::current != nullptr) Attempt::current->count_afresh();
    checkpoint();
}

bool Attempts::run(double seconds, const std::atomic<bool>& cancelled,
                   const std::function<void()>& work) {
    constexpr int usual_most = 256;
    if (++count_ > usual_most)
        seconds = std::max(seconds, 0.001 * std::pow(1.01, count_ - usual_most));
    try {
        const Attempt attempt(seconds, cancelled, count_);
        work();
        return true;
    } catch (const GivenUp&) {
        return false;
    }
}

}  // namespace karst
