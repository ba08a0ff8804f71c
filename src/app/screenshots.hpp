#pragma once
#include <future>
#include <optional>
#include <string>

#include "core/task_group.hpp"
#include "render/renderer.hpp"

namespace karst {

/// Waits for pictures, reads them back and writes them to the user's data folder, all off the main
/// thread.
class Screenshots {
public:
    explicit Screenshots(ThreadPool& jobs) : jobs_(jobs), tasks_(jobs) {}
    /// Waits until all are written.
    ~Screenshots();
    Screenshots(const Screenshots&) = delete;
    Screenshots& operator=(const Screenshots&) = delete;

    /// Of its first view.
    void save(std::unique_ptr<Photo> photo);
    /// Once for each picture: where it went, or why it did not.
    [[nodiscard]] std::optional<std::string> take_news();

private:
    ThreadPool& jobs_;
    std::vector<std::future<std::string>> writing_;
    TaskGroup tasks_;
};

}  // namespace karst
