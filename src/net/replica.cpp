#include "net/replica.hpp"

#include <utility>

namespace karst {

History::Step Replica::plan(const Guess& guess) const {
    if (const auto* edit = std::get_if<Edit>(&guess.what))
        return world_.editor().plan(*edit, draft_);
    History::Step step;
    for (const ChunkDiff& diff : std::get<History::Step>(guess.what))
        step.push_back(
            diff.still_holding(*chunk_in(draft_, world_, diff.pos), {}, world_.materials()));
    std::erase_if(step, [](const ChunkDiff& diff) { return diff.empty(); });
    return step;
}

ChunkMap Replica::lay(const History::Step& step) {
    ChunkMap before;
    for (const ChunkDiff& diff : step) {
        const ChunkRef& old = before[diff.pos] = chunk_in(draft_, world_, diff.pos);
        draft_[diff.pos] = std::make_shared<const Chunk>(diff.applied_to(*old, world_.materials()));
    }
    return before;
}

History::Step Replica::make(Guess guess) {
    History::Step step = plan(guess);
    for (const ChunkDiff& diff : step) guess.before[diff.pos] = world_.chunk(diff.pos);
    world_.editor().commit(step);
    guesses_.push_back(std::move(guess));
    return step;
}

std::int64_t Replica::guess(std::uint64_t request, const DoEdit& task) {
    History::Step step =
        make({request, task.edit, chunks_of(world_.editor().extent_of(task.edit))});
    const std::int64_t changed = voxels_changed(step);
    if (!step.empty()) history_.record(std::move(step), task.stroke);
    return changed;
}

std::int64_t Replica::guess(std::uint64_t request, const Retrace& task) {
    const auto direction = task.redo ? History::Direction::redo : History::Direction::undo;
    const History::Entry* entry = history_.peek(direction);
    if (entry == nullptr) return 0;
    ChunkBox chunks = ChunkBox::nothing();
    for (const ChunkDiff& diff : entry->step) chunks = chunks.joined({diff.pos, diff.pos});
    History::Step step = make({request, entry->step, chunks});
    const std::int64_t changed = voxels_changed(step);
    history_.advance(direction, std::move(step));
    return changed;
}

void Replica::lift_guesses() {
    if (std::exchange(are_lifted_, true)) return;
    for (auto guess = guesses_.rbegin(); guess != guesses_.rend(); ++guess) {
        for (const auto& [pos, chunk] : guess->before) draft_[pos] = chunk;
    }
}

void Replica::lift_guesses_near(const ChunkBox& chunks) {
    if (std::ranges::any_of(guesses_,
                            [&](const Guess& guess) { return guess.chunks.meets(chunks); }))
        lift_guesses();
}

void Replica::take(const Edit& edit) {
    lift_guesses_near(chunks_of(world_.editor().extent_of(edit)));
    lay(world_.editor().plan(edit, draft_));
}

void Replica::take(const PlacedChunk& chunk) {
    lift_guesses_near({chunk.pos, chunk.pos});
    draft_[chunk.pos] = chunk.chunk;
}

void Replica::take(const Done& done) {
    if (guesses_.empty() || guesses_.front().request != done.id) {
        // The server's history has moved in a way that this one has not.
        if (done.changed > 0) history_.forget_all("");
        return;
    }
    if (!done.as_guessed) lift_guesses();
    if (done.as_guessed && are_lifted_) lay(plan(guesses_.front()));
    guesses_.pop_front();
}

void Replica::settle() {
    if (std::exchange(are_lifted_, false)) {
        for (Guess& guess : guesses_) guess.before = lay(plan(guess));
    }
    world_.editor().adopt(std::exchange(draft_, {}));
}

}  // namespace karst
