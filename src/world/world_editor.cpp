#include "world/world_editor.hpp"

#include "core/profiler.hpp"
#include "voxel/block_rules.hpp"
#include "world/settle.hpp"

namespace karst {

void WorldEditor::in_parallel(std::string_view task, std::size_t count,
                              const std::function<void(std::size_t)>& work) const {
    std::atomic<std::size_t> done = 0;
    jobs_.for_each(count, [&](std::size_t item) {
        check_interruption();
        work(item);
        if (const std::size_t so_far = ++done; so_far < count)
            progress_(task, static_cast<double>(so_far) / static_cast<double>(count));
    });
    // The C API hears only this thread, which the workers may have left with no item.
    if (count > 0) progress_(task, 1);
}

void WorldEditor::in_parallel(std::string_view task, std::size_t count, Checklist& done,
                              const std::function<void(std::size_t)>& work) const {
    done.resize(count);
    const auto first = static_cast<std::size_t>(std::ranges::find(done, 0) - done.begin());
    in_parallel(task, count - first, [&](std::size_t i) {
        if (done[first + i] != 0) return;
        work(first + i);
        done[first + i] = 1;
        checkpoint_in_loop(first > 0);
    });
}

void WorldEditor::interrupt(TaskGroup& tasks) {
    is_interrupted_ = true;
    tasks.cancel();
    is_interrupted_ = false;
}

VoxelBox WorldEditor::scope_of(const Edit& edit, int reach) const {
    VoxelBox allowed = world_box;
    if (chunks_.recipe().floor && edit.mode != Edit::Mode::stain)
        allowed.min.y = chunks_.recipe().floor->y + 1;
    const VoxelBox within = bounds_of(edit.region).clipped(allowed);
    return within.empty() ? within : within.grown(reach).clipped(allowed);
}

VoxelBox WorldEditor::extent_of(const Edit& edit) const {
    const int reach = edit.reach(chunks_.materials());
    return bounds_of(edit.region)
        .grown(edit.mode == Edit::Mode::stain ? 0 : std::max(reach + 1, BlockRules::read_reach))
        .clipped(world_box);
}

History::Step WorldEditor::plan(const Edit& edit, const ChunkMap& overlay, const ChunkSet* only,
                                const Unfinished& unfinished) const {
    struct Planning {
        History::Step step;
        Checklist read;
        Unfinished settling;
    };
    const ProfileZone zone("plan edit");
    std::vector<ChunkPos> positions = list_chunks(scope_of(edit, 0), max_edit_chunks, "an edit");
    const int reach = edit.reach(chunks_.materials());
    const VoxelBox within = scope_of(edit, reach);
    if (reach > 0) positions = list_chunks(within, 27 * max_edit_chunks, "an edit");
    // How a chunk's blocks settle depends on the changes next to it.
    if (only != nullptr)
        std::erase_if(positions, [&](ChunkPos pos) {
            return !ChunkBox{pos, pos}.grown(1).any_of(
                [&](ChunkPos near) { return only->contains(near); });
        });
    Planning& planning = unfinished.state<Planning>();
    History::Step& step = planning.step;
    step.resize(positions.size());
    in_parallel("reading", step.size(), planning.read, [&](std::size_t i) {
        VoxelReader reader(chunks_, &overlay);
        step[i] = diff_of(edit, within, positions[i], *chunk_in(overlay, chunks_, positions[i]),
                          chunks_.materials(), [&](VoxelPos p) { return reader.voxel(p); });
    });
    settle(step, edit, scope_of(edit, BlockRules::reach), chunks_, overlay, *this,
           planning.settling);
    std::erase_if(step, [&](const ChunkDiff& diff) {
        return diff.empty() || (only != nullptr && !only->contains(diff.pos));
    });
    return std::move(step);
}

void WorldEditor::commit(const History::Step& step, const ChunkMap& made) {
    std::vector<PlacedChunk> edited(step.size());
    in_parallel("editing", step.size(), [&](std::size_t i) {
        const auto ready = made.find(step[i].pos);
        edited[i] = {step[i].pos, ready != made.end()
                                      ? ready->second
                                      : std::make_shared<const Chunk>(step[i].applied_to(
                                            *chunks_.chunk(step[i].pos), chunks_.materials()))};
    });
    for (const ChunkDiff& diff : step) {
        if (!chunks_.is_damaged(diff.pos)) continue;
        const Warning warning = damage_warning(diff.pos);
        throw Damage({}, warning.cause, warning.remedy);
    }
    if (recorder_) recorder_(step);
    swap_in(step, edited);
}

void WorldEditor::adopt(const ChunkMap& chunks) {
    History::Step step;
    std::vector<PlacedChunk> edited;
    std::vector<WorldChange> replaced;
    for (const auto& [pos, next] : chunks) {
        if (const ChunkRef old = chunks_.find(pos)) {
            ChunkDiff diff = ChunkDiff::between(pos, *old, *next, chunks_.materials());
            if (diff.empty()) continue;
            step.push_back(std::move(diff));
        } else {
            replaced.push_back({WorldChange::Kind::rock, voxels_of(pos)});
        }
        edited.push_back({pos, next});
    }
    swap_in(step, edited, std::move(replaced));
}

void WorldEditor::swap_in(const History::Step& step, std::span<const PlacedChunk> edited,
                          std::vector<WorldChange> changes) {
    if (edited.empty()) return;
    using enum WorldChange::Kind;
    std::vector<VoxelBox> reshaped, disturbed;
    for (const WorldChange& whole : changes) reshaped.push_back(whole.box);
    for (const ChunkDiff& diff : step) {
        if (!diff.runs.empty()) {
            disturbed.push_back(reshaped.emplace_back(diff.bounds()));
            if (!observers_.empty())
                changes.push_back(
                    {diff.moves_rock(chunks_.materials()) ? rock : blocks, reshaped.back()});
        }
        if (diff.changes_flow()) disturbed.push_back(diff.attribute_bounds());
        if (!diff.attribute_runs.empty() && !observers_.empty())
            changes.push_back({diff.changes_flow() ? blocks : stains, diff.attribute_bounds()});
    }
    chunks_.put(edited, on_commit_(disturbed));
    lighting_.invalidate(reshaped);
    for (const WorldChange& change : changes) notify(change);
    publish_light();
}

bool WorldEditor::publish_light() {
    const std::optional<std::vector<VoxelBox>> relit = lighting_.try_update();
    if (!relit) return false;
    for (const VoxelBox& box : *relit) notify({WorldChange::Kind::light, box});
    return true;
}

void WorldEditor::notify(const WorldChange& change) const {
    for (const auto& observer : observers_) observer.second(change);
}

void WorldEditor::watch(const void* key, std::function<void(const WorldChange&)> observer) {
    observers_.emplace_back(key, std::move(observer));
    lighting_.set_streamed(true);
}

void WorldEditor::stop_watching(const void* key) {
    std::erase_if(observers_, [&](const auto& observer) { return observer.first == key; });
    lighting_.set_streamed(!observers_.empty());
}

}  // namespace karst
