#include "world/lighting.hpp"

#include "world/world.hpp"

namespace karst {
namespace {

/// Asking for single voxels leases nothing, and frees what is not leased once it has this much.
constexpr std::size_t unleased_bytes = std::size_t{96} << 20;

}  // namespace

void Lighting::settle(const std::function<void(const VoxelBox&)>& changed) {
    field_.settle(changed);
    bytes_ = field_.bytes() + columns_.size() * sizeof(Column);
}

void Lighting::add_column(std::unique_lock<Mutex>& lock, ChunkPos column,
                          const std::vector<std::int32_t>& ys) {
    const auto known = columns_.find(column);
    SkyScan scan = known != columns_.end() ? known->second.scan : SkyScan(column.x, column.z);
    const auto is_current = std::make_shared<bool>(true);
    std::erase_if(in_progress_, [](const auto& entry) { return entry.second.expired(); });
    in_progress_.emplace_back(column, is_current);
    lock.unlock();
    scan.descend(world_, ys.front());
    std::vector<ChunkLight> made;
    for (const std::int32_t y : ys)
        made.push_back(
            {std::make_shared<const Optics>(*world_.chunk(column.along(1, y)), world_.materials()),
             scan.sunlit(y)});
    lock.lock();
    if (!*is_current) return;

    Column& kept = columns_.try_emplace(column, Column{scan}).first->second;
    if (!kept.scan.reaches(ys.front())) kept.scan = scan;
    for (std::size_t i = 0; i < ys.size(); ++i) {
        if (kept.chunk_ys.insert(ys[i]).second)
            field_.add(column.along(1, ys[i]), made[i].optics, made[i].sunlit);
    }
    settle();
}

std::unique_lock<Mutex> Lighting::locked_with(const ChunkBox& chunks) {
    std::unique_lock lock(mutex_);
    // Only a round that never let go of the lock knows that nothing was trimmed behind it.
    for (bool complete = false; !complete;) {
        complete = true;
        ChunkBox{column_of(chunks.min), column_of(chunks.max)}.for_each([&](ChunkPos column) {
            std::vector<std::int32_t> missing;
            for (std::int32_t y = chunks.min.y; y <= chunks.max.y; ++y) {
                if (!field_.has(column.along(1, y))) missing.push_back(y);
            }
            if (missing.empty()) return;
            complete = false;
            add_column(lock, column, missing);
        });
    }
    return lock;
}

Light Lighting::at(VoxelPos p) {
    if (!world_.is_watched() && bytes_ > unleased_bytes) trim();
    const auto lock = locked_with(chunks_of(VoxelBox{p, p}.grown(max_light - 1)));
    return field_.find(chunk_of(p))->at(index_in_chunk(p));
}

std::optional<Light> Lighting::peek(VoxelPos p, bool may_work) {
    std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock) return std::nullopt;
    if (!chunks_of(VoxelBox{p, p}.grown(max_light - 1)).any_of([&](ChunkPos pos) {
            return !field_.has(pos);
        }))
        return field_.find(chunk_of(p))->at(index_in_chunk(p));
    lock.unlock();
    return may_work ? std::optional(at(p)) : std::nullopt;
}

LightAround Lighting::around(ChunkPos pos, LightLease& lease) {
    const auto lock = locked_with(ChunkBox{pos, pos}.grown(1));
    return field_.around(pos, lease);
}

std::vector<VoxelBox> Lighting::update(std::span<const VoxelBox> changed,
                                       const std::function<void()>& swap) {
    const std::lock_guard lock(mutex_);
    swap();
    std::unordered_map<ChunkPos, std::int32_t, ChunkPosHash> highest_changes;
    for (const VoxelBox& box : changed) {
        const ChunkPos pos = chunk_of(box.min);
        for (const auto& [place, flag] : in_progress_) {
            if (const auto is_current = flag.lock(); is_current && place == column_of(pos))
                *is_current = false;
        }
        if (field_.has(pos))
            field_.change_voxels(
                pos, std::make_shared<const Optics>(*world_.chunk(pos), world_.materials()), box);
        const auto column = columns_.find(column_of(pos));
        if (column == columns_.end() || !column->second.scan.depends_on(box)) continue;
        std::int32_t& highest = highest_changes.try_emplace(column->first, pos.y).first->second;
        highest = std::max(highest, pos.y);
    }
    for (const auto& [place, highest] : highest_changes) {
        Column& column = columns_.at(place);
        column.scan.restart(highest);
        column.scan.descend(world_, *column.chunk_ys.begin());
        for (const std::int32_t y : column.chunk_ys) {
            if (y <= highest) field_.change_sun(place.along(1, y), column.scan.sunlit(y));
        }
    }
    std::vector<VoxelBox> moved;
    settle([&](const VoxelBox& box) { moved.push_back(box); });
    return moved;
}

void Lighting::trim() {
    std::unique_lock lock(mutex_);
    for (const ChunkPos pos : field_.unleased()) {
        if (field_.remove(pos)) {
            const auto column = columns_.find(column_of(pos));
            column->second.chunk_ys.erase(pos.y);
            if (column->second.chunk_ys.empty()) columns_.erase(column);
        }
        // An edit need not wait for all of them.
        lock.unlock();
        lock.lock();
    }
    settle();
}

void Lighting::clear() {
    const std::lock_guard lock(mutex_);
    field_ = {};
    columns_.clear();
    settle();
}

}  // namespace karst
