#pragma once
#include <atomic>
#include <future>
#include <shared_mutex>

#include "core/checkpoint.hpp"
#include "core/thread_pool.hpp"

namespace karst {

/// Jobs with results, which may use the group's owner. Destroying the group cancels them, so
/// declare it after all that they use. One thread starts and cancels them.
class TaskGroup {
public:
    /// `jobs` must outlive this. `on_done` runs on the worker, after each task.
    explicit TaskGroup(ThreadPool& jobs, std::function<void()> on_done = {}) : jobs_(jobs) {
        shared_->on_done = std::move(on_done);
    }
    ~TaskGroup() { cancel(); }
    TaskGroup(const TaskGroup&) = delete;
    TaskGroup& operator=(const TaskGroup&) = delete;

    template <class Work>
    auto start(const char* name, Priority priority, Work work) {
        auto task = std::make_shared<std::packaged_task<decltype(work())()>>(std::move(work));
        auto result = task->get_future();
        jobs_.submit(name, priority, [task, shared = shared_] {
            const std::shared_lock lock(shared->running);
            if (shared->cancelled) return;
            (*task)();
            if (shared->on_done) shared->on_done();
        });
        return result;
    }

    /// The same for work that may be given up at a checkpoint and called again, and so soon stops
    /// once it is cancelled. It takes turns with other jobs, unless it is urgent: that stays first.
    template <class Work>
    auto start_restartable(const char* name, Priority priority, Work work) {
        using Result = decltype(work());
        const auto promise = std::make_shared<std::promise<Result>>();
        auto result = promise->get_future();
        auto attempt = [promise, own = std::move(work)]() mutable {
            try {
                if constexpr (std::is_void_v<Result>) {
                    own();
                    promise->set_value();
                } else {
                    promise->set_value(own());
                }
            } catch (const GivenUp&) {
                throw;
            } catch (...) {
                promise->set_exception(std::current_exception());
            }
        };
        submit_attempt(
            jobs_,
            std::make_shared<Restartable>(Restartable{name, priority, shared_, std::move(attempt)}),
            false);
        return result;
    }

    /// Tasks that have not started never do, and the others are waited for. New ones may follow.
    void cancel() {
        const std::shared_ptr<Shared> old = shared_;
        old->cancelled = true;
        const std::lock_guard lock(old->running);
        shared_ = std::make_shared<Shared>();
        shared_->on_done = old->on_done;
    }
    /// For long work to look at.
    [[nodiscard]] bool is_cancelled() const { return shared_->cancelled; }

private:
    struct Shared {
        std::shared_mutex running;
        std::atomic<bool> cancelled = false;
        std::function<void()> on_done;
    };
    struct Restartable {
        const char* name;
        Priority priority;
        std::shared_ptr<Shared> shared;
        std::function<void()> work;
        Attempts attempts;
    };

    static void submit_attempt(ThreadPool& jobs, const std::shared_ptr<Restartable>& task,
                               bool goes_first);

    ThreadPool& jobs_;
    std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
};

}  // namespace karst
