#include "core/lock.hpp"

#include <thread>

#include "core/stopwatch.hpp"
#include "os/os.hpp"

namespace karst {
namespace {

thread_local bool is_in_background = false;

}  // namespace

void work_in_background() {
    is_in_background = true;
    os::yield_to_main_thread();
}

void Mutex::wait_and_lock() {
    constexpr double patience_seconds = 30e-6;
    for (const Stopwatch waited; waited.seconds() < patience_seconds;) {
        if (try_lock()) return;
    }
    if (is_in_background) {
        while (sleepers_ > 0) stand_aside();
        return mutex_.lock();
    }
    ++sleepers_;
    mutex_.lock();
    --sleepers_;
}

void Mutex::stand_aside() {
    if (is_in_background) std::this_thread::sleep_for(std::chrono::microseconds(100));
}

}  // namespace karst
