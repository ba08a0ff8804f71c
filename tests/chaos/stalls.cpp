// Preloaded by `./dev chaos`. It puts threads to sleep just after they let others go on, as a busy
// machine may. That shows faults of order, which ThreadSanitizer does not see.
#include <pthread.h>

#include <cerrno>
#include <chrono>
#include <random>
#include <thread>
#include <utility>

#include "../faults/faults.hpp"

namespace {

thread_local bool has_woken_another = false;

/// One time in `odds`, for 0.5 to 64 ms. A thread sleeps for at most a third of its time.
void maybe_stall(unsigned odds) {
    using Clock = std::chrono::steady_clock;
    thread_local std::minstd_rand random(Clock::now().time_since_epoch().count());
    thread_local Clock::time_point next;
    if (random() % odds != 0 || Clock::now() < next) return;
    const std::chrono::microseconds length(500 << random() % 8);
    next = Clock::now() + 3 * length;
    const int callers_error = errno;
    std::this_thread::sleep_for(length);
    errno = callers_error;
}

int after_waking(int result) {
    has_woken_another = true;
    maybe_stall(12);
    return result;
}

}  // namespace

int pthread_mutex_unlock(pthread_mutex_t* mutex) noexcept {
    static const auto real = REAL(pthread_mutex_unlock);
    const int result = real(mutex);
    maybe_stall(std::exchange(has_woken_another, false) ? 3 : 40);
    return result;
}

int pthread_cond_signal(pthread_cond_t* cond) noexcept {
    static const auto real = REAL(pthread_cond_signal);
    return after_waking(real(cond));
}

int pthread_cond_broadcast(pthread_cond_t* cond) noexcept {
    static const auto real = REAL(pthread_cond_broadcast);
    return after_waking(real(cond));
}
