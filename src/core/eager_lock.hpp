#pragma once
#include <mutex>

#include "core/stopwatch.hpp"

namespace karst {

/// Takes a lock that is only ever held briefly, and spins a while before it sleeps. A frame that
/// sleeps gives its core to a worker, and may not get that back for milliseconds.
[[nodiscard]] inline std::unique_lock<std::mutex> eager_lock(std::mutex& mutex) {
    constexpr double spin_seconds = 250e-6;
    std::unique_lock lock(mutex, std::try_to_lock);
    if (lock) return lock;
    for (const Stopwatch spent; spent.seconds() < spin_seconds;) {
        if (lock.try_lock()) return lock;
    }
    lock.lock();
    return lock;
}

}  // namespace karst
