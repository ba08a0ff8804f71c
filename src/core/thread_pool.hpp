// Every thread that Karst starts comes from here.
#pragma once
#include <array>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

#include "core/stopwatch.hpp"

namespace karst {

/// A job starts only when none of a higher priority waits.
enum class Priority : std::uint8_t {
    urgent,  ///< A player is waiting for it, as after an edit.
    normal,  ///< Streaming.
    idle,
};

template <class T>
[[nodiscard]] bool is_ready(const std::future<T>& result) {
    return result.valid() && result.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

class Service;

/// A thread pool with a FIFO queue for each priority. Any thread may submit.
///
/// A cooperative pool has no threads. Its jobs and services run on its owner's, in `run_slice` and
/// in `wait`.
class ThreadPool {
public:
    static constexpr int max_threads = 256;
    struct Cooperative {};

    /// 0 threads means one for each core. Where a platform has none, the pool is cooperative.
    explicit ThreadPool(int threads = 0);
    explicit ThreadPool(Cooperative) {}
    /// Finishes the jobs that are queued.
    ~ThreadPool();
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;

    [[nodiscard]] bool is_cooperative() const { return workers_.empty(); }
    /// How many jobs may run at once; 1 at least.
    [[nodiscard]] int threads() const { return std::max(static_cast<int>(workers_.size()), 1); }

    /// For a job to ask: the seconds after which it should give way, if it can. That is at the end
    /// of a slice, soon on a lone worker, and never among several.
    [[nodiscard]] double turn() const;

    /// `name` is that of its profiler zone. `job` must not throw. It comes after the others of
    /// its priority, or with `goes_first` before them.
    void submit(const char* name, Priority priority, std::function<void()> job,
                bool goes_first = false);

    /// A parallel for: runs `work(0)` to `work(count - 1)` and waits for them. The caller takes the
    /// place of one worker. After an exception no more items start, and the first is thrown here.
    void for_each(std::size_t count, const std::function<void(std::size_t)>& work);

    /// Until the next `run_slice` or `wait`, only urgent jobs wake a worker. Where threads have no
    /// priorities, as in a browser, one that wakes may take the frame's own core.
    void hold_wakes() { is_holding_wakes_ = true; }
    /// In a cooperative pool, steps each service, and then runs jobs until `seconds` are up: one at
    /// least, if any waits. A pool with threads only ends a hold.
    void run_slice(double seconds);
    /// Runs jobs on this thread, in any pool, until none waits or `seconds` are up.
    void help(double seconds);

    /// Waits on `condition` until `is_done` holds, or for `seconds`. A cooperative pool runs its
    /// work instead, with `lock` released.
    void wait(std::unique_lock<std::mutex>& lock, std::condition_variable& condition,
              const std::function<bool()>& is_done, std::optional<double> seconds = {});
    /// The same for a result.
    template <class T>
    void wait(const std::future<T>& result) {
        end_hold();
        while (is_cooperative() && !is_ready(result)) run_slice(0);
        result.wait();
    }

private:
    friend class Service;
    struct Job {
        const char* name;
        std::function<void()> work;
    };

    /// Returns false if there is none, or with `may_block` once the pool has stopped.
    bool run_next_job(bool may_block);
    void end_hold();
    void stop();

    std::mutex mutex_;  ///< Guards the queues and `stopping_`.
    std::condition_variable wake_;
    std::array<std::deque<Job>, 3> queues_;
    bool stopping_ = false;
    std::atomic<bool> is_holding_wakes_ = false;
    std::vector<std::thread> workers_;
    // Of a cooperative pool.
    std::vector<Service*> services_;
    Stopwatch age_;
    double slice_end_ = 0;  ///< By that clock.
};

/// A loop that waits on a disk or a socket, and so must not take a worker or wait for one. The pool
/// gives it a thread of its own, or if it is cooperative, steps it in each slice.
class Service {
public:
    /// `step(may_block)` does one round, must not throw, and returns false after its last.
    Service(ThreadPool& pool, const char* name, std::function<bool(bool)> step);
    /// Waits for the last round, which the owner must have asked for.
    ~Service();
    Service(const Service&) = delete;
    Service& operator=(const Service&) = delete;

private:
    friend class ThreadPool;

    ThreadPool& pool_;
    std::function<bool(bool)> step_;
    bool is_stepping_ = false, is_finished_ = false;  ///< In a cooperative pool.
    std::thread thread_;
};

}  // namespace karst
