#pragma once
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>

namespace karst {

/// Has the calling thread, for the rest of its life, let others go first: for a core and for a
/// Mutex.
void work_in_background();

/// For what is held briefly, and shared by workers and the thread that draws or serves.
///
/// When every core has a worker, that thread runs in the place of one, which may hold the lock. It
/// then has to sleep, and the system lets the worker run on for milliseconds. So a worker that it
/// waits for gives up its core along with the lock.
class Mutex {
public:
    void lock() {
        if (!try_lock()) wait_and_lock();
    }
    [[nodiscard]] bool try_lock() {
        return sleepers_.load(std::memory_order_relaxed) == 0 && mutex_.try_lock();
    }
    void unlock() {
        // Once it is let go, another thread may destroy this.
        const bool is_awaited = sleepers_.load(std::memory_order_relaxed) > 0;
        mutex_.unlock();
        if (is_awaited) stand_aside();
    }

private:
    friend class Condition;

    void wait_and_lock();
    static void stand_aside();

    std::mutex mutex_;
    std::atomic<int> sleepers_ = 0;  ///< Those not of the background.
};

/// A condition variable for a Mutex. The standard's has a lock of its own, which a worker would
/// hold as it stood aside.
class Condition {
public:
    void notify_one() { variable_.notify_one(); }
    void notify_all() { variable_.notify_all(); }
    /// `holds` must not throw, here or in the next.
    template <class Test>
    void wait(std::unique_lock<Mutex>& lock, Test holds) {
        std::unique_lock inner(lock.mutex()->mutex_, std::adopt_lock);
        variable_.wait(inner, holds);
        inner.release();
    }
    template <class Test>
    void wait_for(std::unique_lock<Mutex>& lock, std::chrono::duration<double> longest,
                  Test holds) {
        std::unique_lock inner(lock.mutex()->mutex_, std::adopt_lock);
        variable_.wait_for(inner, longest, holds);
        inner.release();
    }

private:
    std::condition_variable variable_;
};

}  // namespace karst
