#pragma once
#include "core/files.hpp"
#include "core/thread_pool.hpp"

namespace karst {

/// Dated copies of a world that is being served, in the folder NAME.backups beside it: one at the
/// start, and one after each hour in which it changed. Any thread may call it.
class Backups {
public:
    static constexpr int usual_count = 6, days_kept = 7;

    /// It keeps the newest `count`, and the last of each of the latest days. `jobs` must outlive
    /// this.
    Backups(const Path& world, int count, ThreadPool& jobs,
            std::function<void(const std::string&)> log, double period_seconds = 3600);
    /// Waits for a copy that is being made.
    ~Backups();
    Backups(const Backups&) = delete;
    Backups& operator=(const Backups&) = delete;

    void note_change() { has_changed_ = true; }
    /// Of what has been saved. Returns the copy's path, or throws an Error.
    Path make();

private:
    bool step(bool may_block);
    /// Oldest first. Files with other names are the user's own.
    [[nodiscard]] std::vector<Path> list() const;
    void prune() const;

    Path world_, folder_;
    std::size_t count_;
    std::function<void(const std::string&)> log_;
    double period_, due_ = 0;
    Stopwatch clock_;
    std::atomic<bool> has_changed_ = true;
    std::mutex making_, mutex_;  ///< The second guards `stopping_`.
    std::condition_variable stopped_;
    bool stopping_ = false;
    std::optional<Service> service_;
};

}  // namespace karst
