#pragma once
#include <deque>
#include <vector>

#include "world/chunk_diff.hpp"

namespace karst {

/// The edits that can be undone and redone. The oldest are forgotten past a budget; the latest
/// is kept whatever its size.
class History {
public:
    using Step = std::vector<ChunkDiff>;
    enum class Direction : std::uint8_t { undo, redo };

    explicit History(std::size_t budget_bytes) : budget_(budget_bytes) {}

    /// Forgets what could have been redone. With `extend`, it joins the latest step.
    void record(Step done, bool extend);
    void clear() { *this = History(budget_); }

    /// The diffs to apply to go that way, or null at the end.
    [[nodiscard]] const Step* peek(Direction direction) const;
    /// Call once they are applied.
    void advance(Direction direction);

private:
    std::deque<Step> steps_;  ///< Each as it would next be applied.
    std::size_t done_ = 0;
    std::size_t bytes_ = 0;
    std::size_t budget_;
};

}  // namespace karst
