#pragma once
#include <utility>

#include "world/authority.hpp"
#include "world/world_editor.hpp"

namespace karst {

/// Jobs that read a world on its workers, for a frame that polls until they are done. For the
/// world's owner. Declare it after all that the jobs use.
class BackgroundReads {
public:
    /// Both must outlive this.
    BackgroundReads(WorldEditor& editor, ThreadPool& jobs) : editor_(editor), tasks_(jobs) {}
    ~BackgroundReads() { cancel(); }
    BackgroundReads(const BackgroundReads&) = delete;
    BackgroundReads& operator=(const BackgroundReads&) = delete;

    /// The reply is 0, or throws what `work` has thrown. `name` is that of its profiler zone. With
    /// `is_final`, work that was done before a `cancel` stands. Work that takes an `Unfinished`
    /// gives way at its checkpoints.
    template <class Work>
    [[nodiscard]] Reply start(const char* name, Work work, bool is_final = false) {
        has_started_ = true;
        const auto stands = std::make_shared<bool>();
        const auto done = std::make_shared<std::future<void>>();
        if constexpr (std::is_invocable_v<Work, Unfinished>) {
            *done = tasks_.start_restartable(name, Priority::urgent,
                                             [=, own = std::move(work), unfinished = Unfinished()] {
                                                 own(unfinished);
                                                 *stands = is_final;
                                             });
        } else {
            *done = tasks_.start(name, Priority::urgent, [=, own = std::move(work)] {
                own();
                *stands = is_final;
            });
        }
        return [this, done, stands, cancels = cancels_]() -> std::optional<std::int64_t> {
            if (cancels != cancels_ && !*stands) throw WorldEditor::interruption();
            if (is_ready(*done)) done->get();
            return done->valid() ? std::nullopt : std::optional(std::int64_t{0});
        };
    }

    /// Returns once no worker is reading, which for a read of many chunks is soon. The replies then
    /// fail.
    void cancel() {
        if (!std::exchange(has_started_, false)) return;
        ++cancels_;
        editor_.interrupt(tasks_);
    }

private:
    WorldEditor& editor_;
    TaskGroup tasks_;
    bool has_started_ = false;
    std::uint64_t cancels_ = 0;
};

}  // namespace karst
