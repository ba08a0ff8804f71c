#pragma once
#include <atomic>
#include <future>
#include <shared_mutex>

#include "core/job_pool.hpp"

namespace karst {

/// Work for the pool that may use its owner. When this goes, what has not started never does, and
/// what has is waited for; so declare it after all that the work uses.
class Errands {
public:
    /// `jobs` must outlive this. `on_done` runs on the worker, after each errand.
    explicit Errands(JobPool& jobs, std::function<void()> on_done = {}) : jobs_(jobs) {
        shared_->on_done = std::move(on_done);
    }
    ~Errands() {
        shared_->cancelled = true;
        const std::lock_guard lock(shared_->running);
    }
    Errands(const Errands&) = delete;
    Errands& operator=(const Errands&) = delete;

    template <class Work>
    [[nodiscard]] auto start(Work work) {
        auto task = std::make_shared<std::packaged_task<decltype(work())()>>(std::move(work));
        auto result = task->get_future();
        jobs_.submit([task, shared = shared_] {
            const std::shared_lock lock(shared->running);
            if (shared->cancelled) return;
            (*task)();
            if (shared->on_done) shared->on_done();
        });
        return result;
    }

    /// For long work to look at.
    [[nodiscard]] bool is_cancelled() const { return shared_->cancelled; }

private:
    struct Shared {
        std::shared_mutex running;
        std::atomic<bool> cancelled = false;
        std::function<void()> on_done;
    };

    JobPool& jobs_;
    std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
};

template <class T>
[[nodiscard]] bool is_ready(const std::future<T>& result) {
    return result.valid() && result.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace karst
