#include "core/thread_pool.hpp"
#include "core/profiler.hpp"
#include "os/os.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include "core/eager_lock.hpp"

namespace karst {
namespace {

/// Shared with helpers that may start only after the loop has ended.
struct Loop {
    std::mutex mutex;
    std::condition_variable idle;
    std::size_t next = 0, count = 0, running = 0;
    const std::function<void(std::size_t)>* work = nullptr;
    std::exception_ptr error;

    /// Returns whether items are left once `seconds` are up.
    bool help(double seconds) {
        std::unique_lock lock(mutex);
        for (const Stopwatch turn; next < count && !error && turn.seconds() < seconds;) {
            const std::size_t item = next++;
            ++running;
            lock.unlock();
            std::exception_ptr thrown;
            try {
                (*work)(item);
            } catch (...) {
                thrown = std::current_exception();
            }
            lock.lock();
            if (!error) error = std::move(thrown);
            --running;
        }
        idle.notify_all();
        return next < count && !error;
    }
};

/// In turns, so that a long loop holds up neither the player's terrain nor streaming.
void submit_helper(ThreadPool& pool, const std::shared_ptr<Loop>& loop, Priority priority) {
    constexpr double turn_seconds = 0.05;
    pool.submit("parallel for", priority, [&pool, loop] {
        if (loop->help(turn_seconds)) submit_helper(pool, loop, Priority::normal);
    });
}

}  // namespace

ThreadPool::ThreadPool(int threads) {
    if (!os::has_threads()) return;
    if (threads == 0) threads = static_cast<int>(std::thread::hardware_concurrency());
    try {
        for (int i = std::clamp(threads, 1, max_threads); i > 0; --i)
            workers_.emplace_back([this] {
                ProfileZone::thread_name = "worker";
                os::yield_to_main_thread();
                while (run_next_job(true)) continue;
            });
    } catch (...) {
        // Destroying the threads that did start would end the program.
        stop();
        throw;
    }
}

ThreadPool::~ThreadPool() { stop(); }

void ThreadPool::stop() {
    {
        const std::lock_guard lock(mutex_);
        stopping_ = true;
    }
    wake_.notify_all();
    for (std::thread& worker : workers_) worker.join();
    while (run_next_job(false)) continue;
}

void ThreadPool::submit(const char* name, Priority priority, std::function<void()> job,
                        bool goes_first) {
    {
        const auto lock = eager_lock(mutex_);
        std::deque<Job>& queue = queues_[static_cast<std::size_t>(priority)];
        queue.insert(goes_first ? queue.begin() : queue.end(), {name, std::move(job)});
    }
    if (priority == Priority::urgent || !is_holding_wakes_) wake_.notify_one();
}

void ThreadPool::end_hold() {
    if (is_holding_wakes_.exchange(false)) wake_.notify_all();
}

void ThreadPool::for_each(std::size_t count, const std::function<void(std::size_t)>& work) {
    const auto loop = std::make_shared<Loop>();
    loop->count = count;
    loop->work = &work;
    for (std::size_t i = 1; i < std::min(count, workers_.size()); ++i)
        submit_helper(*this, loop, Priority::urgent);
    loop->help(HUGE_VAL);
    std::unique_lock lock(loop->mutex);
    loop->idle.wait(lock, [&] { return loop->running == 0; });
    // A helper that starts late keeps the loop, and must not keep the caller's error with it.
    loop->next = count;
    if (loop->error) std::rethrow_exception(std::exchange(loop->error, nullptr));
}

bool ThreadPool::run_next_job(bool may_block) {
    std::unique_lock lock(mutex_);
    const auto first = [this] {
        return std::ranges::find_if_not(queues_, &std::deque<Job>::empty);
    };
    if (may_block) wake_.wait(lock, [&] { return stopping_ || first() != queues_.end(); });
    const auto queue = first();
    if (queue == queues_.end()) return false;
    const Job job = std::move(queue->front());
    queue->pop_front();
    lock.unlock();
    const ProfileZone zone(job.name);
    job.work();
    return true;
}

void ThreadPool::run_slice(double seconds) {
    end_hold();
    const Stopwatch slice;
    // By index, since a step may wait, and so come back here, or start another service.
    for (std::size_t i = 0; i < services_.size(); ++i) {
        Service& service = *services_[i];
        if (service.is_finished_ || std::exchange(service.is_stepping_, true)) continue;
        service.is_finished_ = !service.step_(false);
        service.is_stepping_ = false;
    }
    if (is_cooperative()) help(seconds - slice.seconds());
}

double ThreadPool::turn() const {
    constexpr double lone_workers_turn = 0.01;
    if (is_cooperative()) return slice_end_ - age_.seconds();
    return workers_.size() == 1 ? lone_workers_turn : HUGE_VAL;
}

void ThreadPool::help(double seconds) {
    if (is_cooperative()) slice_end_ = age_.seconds() + seconds;
    for (const Stopwatch spent; run_next_job(false) && spent.seconds() < seconds;) continue;
}

void ThreadPool::wait(std::unique_lock<std::mutex>& lock, std::condition_variable& condition,
                      const std::function<bool()>& is_done, std::optional<double> seconds) {
    if (!is_cooperative()) {
        end_hold();
        if (!seconds) return condition.wait(lock, is_done);
        return void(condition.wait_for(lock, std::chrono::duration<double>(*seconds), is_done));
    }
    for (const Stopwatch waited; !is_done() && (!seconds || waited.seconds() < *seconds);
         lock.lock()) {
        lock.unlock();
        run_slice(0);
    }
}

Service::Service(ThreadPool& pool, const char* name, std::function<bool(bool)> step)
    : pool_(pool), step_(std::move(step)) {
    if (pool.is_cooperative()) {
        pool.services_.push_back(this);
        return;
    }
    thread_ = std::thread([this, name] {
        ProfileZone::thread_name = name;
        while (step_(true)) continue;
    });
}

Service::~Service() {
    if (thread_.joinable()) {
        thread_.join();
        return;
    }
    while (!is_finished_) pool_.run_slice(0);
    std::erase(pool_.services_, this);
}

}  // namespace karst
