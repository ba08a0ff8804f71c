#include "world/history.hpp"

#include <algorithm>

namespace karst {
namespace {

std::size_t bytes_of(const History::Step& step) {
    std::size_t bytes = sizeof(History::Step);
    for (const ChunkDiff& diff : step) bytes += diff.bytes();
    return bytes;
}

}  // namespace

void History::record(Step done, bool extend) {
    for (; steps_.size() > done_; steps_.pop_back()) bytes_ -= bytes_of(steps_.back());
    if (extend && done_ > 0) {
        bytes_ -= bytes_of(steps_.back());
        advance(Direction::undo);
        Step joined = std::move(steps_.back());
        steps_.pop_back();
        for (ChunkDiff& diff : done) {
            const auto same = std::ranges::find(joined, diff.pos, &ChunkDiff::pos);
            if (same == joined.end()) {
                joined.push_back(std::move(diff));
            } else {
                same->append(diff);
            }
        }
        done = std::move(joined);
    }
    bytes_ += bytes_of(done);
    steps_.push_back(std::move(done));
    advance(Direction::redo);
    for (; bytes_ > budget_ && done_ > 1; steps_.pop_front(), --done_)
        bytes_ -= bytes_of(steps_.front());
}

const History::Step* History::peek(Direction direction) const {
    if (direction == Direction::undo) return done_ > 0 ? &steps_[done_ - 1] : nullptr;
    return done_ < steps_.size() ? &steps_[done_] : nullptr;
}

void History::advance(Direction direction) {
    for (ChunkDiff& diff : steps_[direction == Direction::undo ? --done_ : done_++]) diff.invert();
}

}  // namespace karst
