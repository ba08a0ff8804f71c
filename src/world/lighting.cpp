#include "world/lighting.hpp"
#include <utility>
#include "core/profiler.hpp"

namespace karst {
namespace {

/// Asking for single voxels leases nothing, and frees what is not leased once it has this much.
constexpr std::size_t unleased_bytes = std::size_t{96} << 20;
/// Of an edit's, each of which lies within a chunk. A round takes a few milliseconds.
constexpr int boxes_in_a_round = 32;

ChunkBox chunks_lighting(VoxelPos p) { return chunks_of(VoxelBox{p, p}.grown(max_light - 1)); }

/// Whether no such task is under way. Throws what the last one threw.
bool is_idle(std::future<void>& task) {
    if (is_ready(task)) task.get();
    return !task.valid();
}

}  // namespace

void Lighting::settle(const std::function<void(const VoxelBox&)>& changed) {
    field_.settle(changed);
    bytes_ = field_.bytes() + columns_.size() * sizeof(Column);
}

void Lighting::add_column(std::unique_lock<std::mutex>& lock, ChunkPos column,
                          const std::vector<std::int32_t>& ys, bool may_load) {
    const auto known = columns_.find(column);
    SkyScan scan = known != columns_.end() ? known->second.scan : SkyScan(column.x, column.z);
    const auto is_current = std::make_shared<bool>(true);
    std::erase_if(in_progress_, [](const auto& entry) { return entry.second.expired(); });
    in_progress_.emplace_back(column, is_current);
    if (may_load) lock.unlock();
    if (!scan.descend(chunks_, ys.front(), may_load)) return;
    std::vector<ChunkLight> made;
    for (const std::int32_t y : ys) {
        const ChunkPos pos = column.along(1, y);
        const ChunkRef chunk = may_load ? chunks_.chunk(pos) : chunks_.find(pos);
        if (!chunk) return;
        made.push_back(
            {std::make_shared<const Optics>(*chunk, chunks_.materials()), scan.sunlit(y)});
    }
    if (may_load) lock = acquire();
    if (!*is_current) return;

    Column& kept = columns_.try_emplace(column, Column{scan}).first->second;
    if (!kept.scan.reaches(ys.front())) kept.scan = scan;
    for (std::size_t i = 0; i < ys.size(); ++i) {
        if (kept.chunk_ys.insert(ys[i]).second)
            field_.add(column.along(1, ys[i]), made[i].optics, made[i].sunlit);
    }
    settle();
}

bool Lighting::add_missing(std::unique_lock<std::mutex>& lock, const ChunkBox& chunks,
                           bool may_load) {
    bool lacked = false;
    ChunkBox{column_of(chunks.min), column_of(chunks.max)}.for_each([&](ChunkPos column) {
        std::vector<std::int32_t> missing;
        for (std::int32_t y = chunks.min.y; y <= chunks.max.y; ++y) {
            if (!field_.has(column.along(1, y))) missing.push_back(y);
        }
        if (missing.empty()) return;
        lacked = true;
        add_column(lock, column, missing, may_load);
        checkpoint();
    });
    return lacked;
}

std::unique_lock<std::mutex> Lighting::acquire() {
    std::unique_lock lock(field_mutex_);
    while (!apply_edits(true)) checkpoint();
    return lock;
}

std::unique_lock<std::mutex> Lighting::acquire(const ChunkBox& chunks) {
    std::unique_lock lock = acquire();
    // Only a round that never let go of the lock knows that nothing was trimmed behind it.
    while (add_missing(lock, chunks, true)) {
    }
    return lock;
}

Light Lighting::at(VoxelPos p) {
    if (!is_streamed_ && bytes_ > unleased_bytes) trim();
    const auto lock = acquire(chunks_lighting(p));
    return field_.find(chunk_of(p))->at(index_in_chunk(p));
}

LightAround Lighting::around(ChunkPos pos, LightLease& lease) {
    const auto lock = acquire(ChunkBox{pos, pos}.grown(1));
    return field_.around(pos, lease);
}

ChunkLight Lighting::load(const ChunkBox& chunks) {
    const auto lock = acquire(chunks);
    return *field_.find(chunks.min);
}

std::optional<Light> Lighting::peek(VoxelPos p, bool prefetches) {
    const std::unique_lock lock(field_mutex_, std::try_to_lock);
    if (!lock) return std::nullopt;
    if (has(chunks_lighting(p))) return field_.find(chunk_of(p))->at(index_in_chunk(p));
    if (prefetches && is_idle(prefetch_))
        prefetch_ = tasks_.start_restartable("light", Priority::urgent, [this, p] { (void)at(p); });
    return std::nullopt;
}

std::optional<LightAround> Lighting::try_around(ChunkPos pos, LightLease& lease) {
    std::unique_lock lock(field_mutex_, std::try_to_lock);
    const ChunkBox chunks = ChunkBox{pos, pos}.grown(1);
    if (!lock || !apply_edits(false) || (add_missing(lock, chunks, false) && !has(chunks)))
        return std::nullopt;
    return field_.around(pos, lease);
}

void Lighting::invalidate(std::span<const VoxelBox> changed) {
    const std::lock_guard lock(queue_mutex_);
    edited_.insert(edited_.end(), changed.begin(), changed.end());
}

std::optional<std::vector<VoxelBox>> Lighting::try_update() {
    if (const std::unique_lock lock(field_mutex_, std::try_to_lock); lock) apply_edits(false);
    const std::lock_guard lock(queue_mutex_);
    if (edited_.empty()) return std::exchange(relit_, {});
    if (is_idle(update_))
        update_ = tasks_.start_restartable("light", Priority::urgent, [this] { finish_edits(); });
    return std::nullopt;
}

bool Lighting::apply_edits(bool may_load) {
    std::unique_lock queue(queue_mutex_);
    if (edited_.empty()) return true;
    const bool is_all = !may_load || edited_.size() <= boxes_in_a_round;
    const std::vector changed(edited_.begin(),
                              is_all ? edited_.end() : edited_.begin() + boxes_in_a_round);
    queue.unlock();
    // A frame leaves a large edit to a worker.
    double volume = 0;
    for (const VoxelBox& box : changed) volume += box.volume();
    if (!may_load && volume > 8 * chunk_volume) return false;
    const ProfileZone zone("relight");

    // First all that may fail.
    std::vector<ChunkRef> voxels;
    std::unordered_map<ChunkPos, std::int32_t, ChunkPosHash> highest_changes;
    for (const VoxelBox& box : changed) {
        const ChunkPos pos = chunk_of(box.min);
        voxels.push_back(!field_.has(pos) ? nullptr
                         : may_load       ? chunks_.chunk(pos)
                                          : chunks_.find(pos));
        if (field_.has(pos) && !voxels.back()) return false;
        const auto column = columns_.find(column_of(pos));
        if (column == columns_.end() || !column->second.scan.depends_on(box)) continue;
        std::int32_t& highest = highest_changes.try_emplace(column->first, pos.y).first->second;
        highest = std::max(highest, pos.y);
    }
    std::vector<SkyScan> scans;
    for (const auto& [pos, highest] : highest_changes) {
        const Column& column = columns_.at(pos);
        scans.emplace_back(column.scan).restart(highest);
        if (!scans.back().descend(chunks_, *column.chunk_ys.begin(), may_load)) return false;
    }

    for (std::size_t i = 0; i < changed.size(); ++i) {
        const ChunkPos pos = chunk_of(changed[i].min);
        for (const auto& [column, flag] : in_progress_) {
            if (const auto is_current = flag.lock(); is_current && column == column_of(pos))
                *is_current = false;
        }
        if (voxels[i])
            field_.change_voxels(
                pos, std::make_shared<const Optics>(*voxels[i], chunks_.materials()), changed[i]);
    }
    auto scan = scans.begin();
    for (const auto& [pos, highest] : highest_changes) {
        Column& column = columns_.at(pos);
        column.scan = *scan++;
        for (const std::int32_t y : column.chunk_ys) {
            if (y <= highest) field_.change_sun(pos.along(1, y), column.scan.sunlit(y));
        }
    }
    std::vector<VoxelBox> moved;
    settle([&](const VoxelBox& box) { moved.push_back(box); });
    queue.lock();
    edited_.erase(edited_.begin(), edited_.begin() + std::ssize(changed));
    if (is_streamed_) relit_.insert(relit_.end(), moved.begin(), moved.end());
    return is_all;
}

void Lighting::trim() {
    std::unique_lock lock = acquire();
    for (const ChunkPos pos : field_.unleased()) {
        if (field_.remove(pos)) {
            const auto column = columns_.find(column_of(pos));
            column->second.chunk_ys.erase(pos.y);
            if (column->second.chunk_ys.empty()) columns_.erase(column);
        }
        // An edit need not wait for all of them.
        lock.unlock();
        lock = acquire();
    }
    settle();
}

void Lighting::clear() {
    tasks_.cancel();
    update_ = {};
    prefetch_ = {};
    const std::scoped_lock lock(field_mutex_, queue_mutex_);
    edited_.clear();
    relit_.clear();
    field_ = {};
    columns_.clear();
    settle();
}

}  // namespace karst
