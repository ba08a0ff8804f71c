#include "core/job_pool.hpp"

#include <algorithm>
#include <memory>

namespace karst {
namespace {

/// Shared with helpers that may start only after the loop has ended.
struct Loop {
    std::mutex mutex;
    std::condition_variable idle;
    std::size_t next = 0, count = 0, running = 0;
    const std::function<void(std::size_t)>* work = nullptr;
    std::exception_ptr error;

    void help() {
        std::unique_lock lock(mutex);
        while (next < count && !error) {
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
            if (!error) error = thrown;
            --running;
        }
        idle.notify_all();
    }
};

}  // namespace

JobPool::JobPool(int threads) {
    if (threads == 0) threads = static_cast<int>(std::thread::hardware_concurrency());
    try {
        for (int i = std::clamp(threads, 1, max_threads); i > 0; --i)
            workers_.emplace_back([this] { serve(); });
    } catch (...) {
        // Destroying the threads that did start would end the program.
        stop();
        throw;
    }
}

JobPool::~JobPool() { stop(); }

void JobPool::stop() {
    {
        const std::lock_guard lock(mutex_);
        stopping_ = true;
    }
    wake_.notify_all();
    for (std::thread& worker : workers_) worker.join();
}

void JobPool::submit(std::function<void()> job) {
    {
        const std::lock_guard lock(mutex_);
        jobs_.push_back(std::move(job));
    }
    wake_.notify_one();
}

void JobPool::for_each(std::size_t count, const std::function<void(std::size_t)>& work) {
    const auto loop = std::make_shared<Loop>();
    loop->count = count;
    loop->work = &work;
    for (std::size_t i = 1; i < std::min(count, workers_.size()); ++i) {
        submit([loop] { loop->help(); });
    }
    loop->help();
    std::unique_lock lock(loop->mutex);
    loop->idle.wait(lock, [&] { return loop->running == 0; });
    if (loop->error) std::rethrow_exception(loop->error);
}

void JobPool::serve() {
    work_in_background();
    for (;;) {
        std::unique_lock lock(mutex_);
        wake_.wait(lock, [this] { return stopping_ || !jobs_.empty(); });
        if (jobs_.empty()) return;
        const std::function<void()> job = std::move(jobs_.front());
        jobs_.pop_front();
        lock.unlock();
        job();
    }
}

}  // namespace karst
