#include "world/history.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <utility>

namespace karst {
std::size_t bytes_of(const History::Step& step) {
    std::size_t bytes = sizeof(History::Entry);
    for (const ChunkDiff& diff : step) bytes += diff.bytes();
    return bytes;
}

void History::restore(std::deque<Entry> entries, std::size_t done, std::string why_forgotten) {
    entries_ = std::move(entries);
    done_ = done;
    why_forgotten_ = std::move(why_forgotten);
    for (const Entry& entry : entries_) {
        bytes_ += bytes_of(entry.step());
        last_serial_ = std::max(last_serial_, entry.serial);
    }
}

std::optional<Warning> History::record(Step done, std::uint32_t stroke, std::uint64_t time) {
    for (; entries_.size() > done_; entries_.pop_back()) bytes_ -= bytes_of(entries_.back().step());
    for (ChunkDiff& diff : done) diff.invert();
    if (std::exchange(stroke_, stroke) == stroke && stroke != 0) {
        bytes_ -= bytes_of(entries_.back().step());
        for (ChunkDiff& earlier : std::move(entries_.back()).take()) {
            const auto same = std::ranges::find(done, earlier.pos, &ChunkDiff::pos);
            if (same == done.end()) {
                done.push_back(std::move(earlier));
            } else {
                same->append(earlier);
            }
        }
        entries_.pop_back();
    }
    bytes_ += bytes_of(done);
    entries_.emplace_back(std::move(done), time, ++last_serial_);
    const std::size_t had = entries_.size();
    for (; bytes_ > budget_ && entries_.size() > 1; entries_.pop_front()) {
        bytes_ -= bytes_of(entries_.front().step());
    }
    done_ = entries_.size();
    // Or one endless stroke could fill the memory, and take minutes to undo.
    constexpr std::size_t most_chunks = 4096;
    if (bytes_ > budget_ || entries_.back().step().size() > most_chunks) stroke_ = 0;

    const std::size_t lost = had - entries_.size();
    if (lost == 0 && bytes_ <= budget_) return std::nullopt;
    const std::string limit =
        fmt::format("undo keeps only the latest {} MiB of changes", budget_ >> 20);
    const bool is_first_loss = lost > 0 && std::exchange(why_forgotten_, limit).empty();
    std::string cause;
    if (bytes_ > budget_) {
        cause = lost == 0
                    ? "this edit can be undone only until the next one"
                    : "this edit can be undone only until the next one, and no earlier one can be";
    } else if (is_first_loss || lost >= entries_.size()) {
        cause = lost == 1 ? "the oldest edit can no longer be undone"
                          : fmt::format("the oldest {} edits can no longer be undone", lost);
    } else {
        return std::nullopt;
    }
    return Warning{
        {}, cause + ", as " + limit, "keep a copy with `save NEW.karst` before large edits"};
}

void History::forget_all(std::string why) {
    if (done_ > 0) why_forgotten_ = std::move(why);
    entries_.clear();
    done_ = bytes_ = stroke_ = 0;
}

std::optional<Warning> History::limit(Direction direction) const {
    if (direction == Direction::redo || done_ > 0 || why_forgotten_.empty()) return std::nullopt;
    return Warning{{},
                   "earlier edits cannot be undone, as " + why_forgotten_,
                   "change those places by hand, or go back to a backup"};
}

const History::Entry* History::peek(Direction direction) const {
    if (direction == Direction::undo) return done_ > 0 ? &entries_[done_ - 1] : nullptr;
    return done_ < entries_.size() ? &entries_[done_] : nullptr;
}

void History::advance(Direction direction, Step applied, std::uint64_t time) {
    Entry& entry = entries_[direction == Direction::undo ? --done_ : done_++];
    for (ChunkDiff& diff : applied) diff.invert();
    bytes_ += bytes_of(applied) - bytes_of(entry.step());
    entry = {std::move(applied), time, ++last_serial_};
    stroke_ = 0;
}

void History::for_each_since(std::uint64_t time,
                             const std::function<void(const Step&)>& visit) const {
    for (std::size_t i = done_; i > 0 && entries_[i - 1].time > time; --i)
        visit(entries_[i - 1].step());
}

std::int64_t voxels_changed(const History::Step& step) {
    std::int64_t changed = 0;
    for (const ChunkDiff& diff : step) changed += diff.voxel_count;
    return changed;
}

}  // namespace karst
