#include "net/client/replica.hpp"

#include <utility>

namespace karst {

History::Step Replica::plan(const Prediction& prediction) const {
    if (const auto* edit = std::get_if<Edit>(&prediction.what))
        return world_.editor().plan(*edit, staged_);
    History::Step step;
    for (const ChunkDiff& diff : std::get<History::Step>(prediction.what))
        step.push_back(
            diff.still_holding(*chunk_in(staged_, world_, diff.pos), {}, world_.materials()));
    std::erase_if(step, [](const ChunkDiff& diff) { return diff.empty(); });
    return step;
}

ChunkMap Replica::stage(const History::Step& step) {
    ChunkMap before;
    for (const ChunkDiff& diff : step) {
        const ChunkRef& old = before[diff.pos] = chunk_in(staged_, world_, diff.pos);
        staged_[diff.pos] =
            std::make_shared<const Chunk>(diff.applied_to(*old, world_.materials()));
    }
    return before;
}

History::Step Replica::apply(Prediction prediction) {
    History::Step step = plan(prediction);
    for (const ChunkDiff& diff : step) prediction.before[diff.pos] = world_.chunk(diff.pos);
    world_.editor().commit(step);
    predictions_.push_back(std::move(prediction));
    return step;
}

std::int64_t Replica::predict(std::uint64_t request, const DoEdit& task) {
    History::Step step =
        apply({request, task.edit, chunks_of(world_.editor().extent_of(task.edit))});
    const std::int64_t changed = voxels_changed(step);
    if (!step.empty()) history_.record(std::move(step), task.stroke);
    return changed;
}

std::int64_t Replica::predict(std::uint64_t request, const UndoRedo& task) {
    const auto direction = task.redo ? History::Direction::redo : History::Direction::undo;
    const History::Entry* entry = history_.peek(direction);
    if (entry == nullptr) return 0;
    ChunkBox chunks = ChunkBox::nothing();
    for (const ChunkDiff& diff : entry->step()) chunks = chunks.joined({diff.pos, diff.pos});
    History::Step step = apply({request, entry->step(), chunks});
    const std::int64_t changed = voxels_changed(step);
    history_.advance(direction, std::move(step));
    return changed;
}

void Replica::roll_back() {
    if (std::exchange(is_rolled_back_, true)) return;
    for (auto prediction = predictions_.rbegin(); prediction != predictions_.rend(); ++prediction) {
        for (const auto& [pos, chunk] : prediction->before) staged_[pos] = chunk;
    }
}

void Replica::roll_back_near(const ChunkBox& chunks) {
    if (std::ranges::any_of(predictions_, [&](const Prediction& prediction) {
            return prediction.chunks.meets(chunks);
        }))
        roll_back();
}

void Replica::take(const Edit& edit) {
    roll_back_near(chunks_of(world_.editor().extent_of(edit)));
    stage(world_.editor().plan(edit, staged_));
}

void Replica::take(const PlacedChunk& chunk) {
    roll_back_near({chunk.pos, chunk.pos});
    staged_[chunk.pos] = chunk.chunk;
}

void Replica::take(const Done& done) {
    if (predictions_.empty() || predictions_.front().request != done.id) {
        // The server's history has moved in a way that this one has not.
        if (done.changed > 0) history_.forget_all("");
        return;
    }
    if (!done.as_predicted) roll_back();
    if (done.as_predicted && is_rolled_back_) stage(plan(predictions_.front()));
    predictions_.pop_front();
}

void Replica::settle() {
    if (std::exchange(is_rolled_back_, false)) {
        for (Prediction& prediction : predictions_) prediction.before = stage(plan(prediction));
    }
    world_.editor().adopt(std::exchange(staged_, {}));
}

}  // namespace karst
