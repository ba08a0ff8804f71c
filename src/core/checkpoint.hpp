// Long work that can be given up and begun again, with no thread or stack of its own. It keeps what
// it has done in a cache or in an `Unfinished`, and so soon gets back to where it was.
#pragma once
#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

namespace karst {

/// Unwinds an attempt. It is no std::exception, so that nothing takes it for a failure.
struct GivenUp {};

/// Throws GivenUp if this thread is within an attempt whose time is up. Call it just after a piece
/// of work has been kept, so that every attempt gets further than the last.
void checkpoint();
/// The same in a long loop that keeps its own place. If it `has_resumed` where an earlier attempt
/// left off, then it is sure to end, and later attempts need no more time than this one.
void checkpoint_in_loop(bool has_resumed);

/// The attempts at one job.
class Attempts {
public:
    /// Runs `work` until its first checkpoint after `seconds`, or after `cancelled` is set. Returns
    /// whether it has finished instead. After many with no sure progress they get ever more time,
    /// in case the caches are too small to keep their work.
    [[nodiscard]] bool run(double seconds, const std::atomic<bool>& cancelled,
                           const std::function<void()>& work);

private:
    int count_ = 0;  ///< Since the last sure progress.
};

/// What a function keeps from one attempt to the next, in a type that only it knows. A caller that
/// makes only one attempt passes a temporary.
class Unfinished {
public:
    /// The first call makes it of `arguments`. All must ask for the same type.
    template <class State, class... Arguments>
    [[nodiscard]] State& state(Arguments&&... arguments) const {
        if (!state_) state_ = std::make_shared<State>(std::forward<Arguments>(arguments)...);
        return *static_cast<State*>(state_.get());
    }

private:
    mutable std::shared_ptr<void> state_;
};

/// Which items of a loop are done: a byte for each, so that threads need no lock.
using Checklist = std::vector<std::uint8_t>;

}  // namespace karst
