#include "core/task_group.hpp"

namespace karst {

void TaskGroup::submit_attempt(ThreadPool& jobs, const std::shared_ptr<Restartable>& task,
                               bool goes_first) {
    jobs.submit(
        task->name, task->priority,
        [&jobs, task] {
            Shared& shared = *task->shared;
            const std::shared_lock lock(shared.running);
            if (shared.cancelled) return;
            if (!task->attempts.run(jobs.turn(), shared.cancelled, task->work))
                return submit_attempt(jobs, task, task->priority == Priority::urgent);
            if (shared.on_done) shared.on_done();
        },
        goes_first);
}

}  // namespace karst
