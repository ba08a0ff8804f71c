#pragma once
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "core/warnings.hpp"
#include "world/chunk_diff.hpp"

namespace karst {

/// One player's edits that can be undone and redone. The oldest are forgotten past a budget; the
/// latest is kept whatever its size. Times only order the steps of several players.
class History {
public:
    using Step = std::vector<ChunkDiff>;
    enum class Direction : std::uint8_t { undo, redo };
    class Entry {
    public:
        Entry(Step step, std::uint64_t applied_at, std::uint64_t number)
            : time(applied_at), serial(number), step_(std::make_shared<Step>(std::move(step))) {}

        /// As it would next be applied.
        [[nodiscard]] const Step& step() const { return *step_; }
        /// The same for another thread, to which it stays as it is now.
        [[nodiscard]] std::shared_ptr<const Step> share() const {
            is_shared_ = true;
            return step_;
        }
        /// It is copied only if it has been shared.
        [[nodiscard]] Step take() && { return is_shared_ ? *step_ : std::move(*step_); }

        std::uint64_t time;    ///< When it was last applied.
        std::uint64_t serial;  ///< Another whenever the step is.

    private:
        std::shared_ptr<Step> step_;
        mutable bool is_shared_ = false;
    };

    explicit History(std::size_t budget_bytes) : budget_(budget_bytes) {}

    /// Forgets what could have been redone. Edits in a row with the same `stroke`, unless that is
    /// 0, make one step. It warns when the budget first costs a step, and when it costs most of
    /// them.
    std::optional<Warning> record(Step done, std::uint32_t stroke, std::uint64_t time = 0);
    /// `why` follows "cannot be undone, as".
    void forget_all(std::string why);

    /// Why there is no step that way, if that is because steps have been forgotten.
    [[nodiscard]] std::optional<Warning> limit(Direction direction) const;

    /// What to apply to go that way, or null at the end.
    [[nodiscard]] const Entry* peek(Direction direction) const;
    /// Call with as much of that as was applied.
    void advance(Direction direction, Step applied, std::uint64_t time = 0);

    /// Visits the steps that stand, and were applied after `time`.
    void for_each_since(std::uint64_t time, const std::function<void(const Step&)>& visit) const;

    /// Oldest first. So many of them stand, and the rest have been undone.
    [[nodiscard]] const std::deque<Entry>& entries() const { return entries_; }
    [[nodiscard]] std::size_t done() const { return done_; }
    [[nodiscard]] bool has_forgotten() const { return !why_forgotten_.empty(); }
    /// Fills one that is empty. `why_forgotten` is as for `forget_all`, or empty.
    void restore(std::deque<Entry> entries, std::size_t done, std::string why_forgotten);

private:
    std::uint64_t last_serial_ = 0;
    std::deque<Entry> entries_;
    std::size_t done_ = 0;
    std::uint32_t stroke_ = 0;  ///< That may still join the latest step.
    std::size_t bytes_ = 0;
    std::size_t budget_;
    std::string why_forgotten_;  ///< Empty while every step is kept.
};

[[nodiscard]] std::int64_t voxels_changed(const History::Step& step);
[[nodiscard]] std::size_t bytes_of(const History::Step& step);

}  // namespace karst
