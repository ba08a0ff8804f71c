#pragma once
#include <cstddef>
#include <deque>
#include <functional>
#include <thread>
#include <vector>

#include "core/lock.hpp"

namespace karst {

/// Worker threads that run jobs in the order given. Any thread may submit.
class JobPool {
public:
    static constexpr int max_threads = 256;

    /// 0 threads means one for each core.
    explicit JobPool(int threads = 0);
    /// Finishes the jobs that are queued.
    ~JobPool();
    JobPool(const JobPool&) = delete;
    JobPool& operator=(const JobPool&) = delete;

    [[nodiscard]] int threads() const { return static_cast<int>(workers_.size()); }

    /// `job` must not throw.
    void submit(std::function<void()> job);

    /// Runs `work(0)` to `work(count - 1)` and waits for them; the caller takes the place of one
    /// worker. After an exception no more items start, and the first is thrown here.
    void for_each(std::size_t count, const std::function<void(std::size_t)>& work);

private:
    void serve();
    void stop();

    Mutex mutex_;
    Condition wake_;
    std::deque<std::function<void()>> jobs_;
    bool stopping_ = false;
    std::vector<std::thread> workers_;
};

}  // namespace karst
