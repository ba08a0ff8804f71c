#pragma once
#include <deque>
#include <future>
#include <optional>
#include <string>

#include "core/task_group.hpp"
#include "render/renderer.hpp"

namespace karst {

/// Reads pictures back and writes them to the user's data folder, with no wait in a frame. For the
/// renderer's thread.
class Screenshots {
public:
    explicit Screenshots(ThreadPool& jobs) : jobs_(jobs), tasks_(jobs) {}
    /// Waits until all are written.
    ~Screenshots();
    Screenshots(const Screenshots&) = delete;
    Screenshots& operator=(const Screenshots&) = delete;

    /// Of its first view.
    void save(std::unique_ptr<Photo> photo);
    /// Call it each frame. Once for each picture it tells where that went, or why it did not.
    [[nodiscard]] std::optional<std::string> advance();
    [[nodiscard]] bool is_busy() const { return !fetching_.empty() || !writing_.empty(); }
    /// Takes all pictures from the GPU, and waits for that.
    void finish_fetching() {
        while (!fetching_.empty()) fetch(true);
    }

private:
    /// Goes on with the oldest, and has a worker write it once it is fetched.
    void fetch(bool may_wait);

    ThreadPool& jobs_;
    std::deque<std::pair<std::string, std::shared_ptr<Photo>>> fetching_;  ///< With file names.
    std::deque<std::future<std::string>> writing_;
    TaskGroup tasks_;
};

}  // namespace karst
