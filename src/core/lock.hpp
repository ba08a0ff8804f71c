#pragma once
#include <mutex>

#include "core/stopwatch.hpp"

namespace karst {

/// Tries for a moment before it sleeps. It is for a lock that is held briefly, and that the thread
/// which draws takes: once asleep, that may not get its core back for milliseconds.
[[nodiscard]] inline std::unique_lock<std::mutex> lock_soon(std::mutex& mutex) {
    constexpr double patience_seconds = 200e-6;
    if (mutex.try_lock()) return {mutex, std::adopt_lock};
    for (const Stopwatch waited; waited.seconds() < patience_seconds;) {
        if (mutex.try_lock()) return {mutex, std::adopt_lock};
    }
    return std::unique_lock(mutex);
}

}  // namespace karst
