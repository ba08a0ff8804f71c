#include "world/washed_plants.hpp"

#include <utility>
#include "voxel/block_rules.hpp"

namespace karst {

void WashedPlants::note(const ChunkDiff& move, const MaterialTable& materials, std::uint64_t time) {
    if (by_chunk_.contains(move.pos)) to_visit_.push_back(move.pos);
    for (const ChangedRun<Voxel>& run : move.runs) {
        for (int i = 0;
             i < run.count && count_ < max_count && materials.is_plant(run.before.material); ++i) {
            count_ += by_chunk_[move.pos]
                              .insert_or_assign(run.first + i, Plant{run.before.material, time})
                              .second
                          ? 1
                          : 0;
            latest_ = time;
        }
    }
}

void WashedPlants::release_since(std::uint64_t time) {
    if (latest_ < time) return;
    for (auto& [pos, plants] : by_chunk_) {
        bool has_any = false;
        for (auto& entry : plants)
            has_any = (entry.second.may_return |= entry.second.time >= time) || has_any;
        if (has_any) to_visit_.push_back(pos);
    }
}

std::vector<ChunkDiff> WashedPlants::take_regrowth(const ChunkSource& world) {
    std::vector<ChunkDiff> diffs;
    VoxelReader reader(world);
    for (const ChunkPos pos : std::exchange(to_visit_, {})) {
        ChunkDiff diff{pos};
        count_ -= std::erase_if(by_chunk_[pos], [&](const auto& entry) {
            const auto& [index, plant] = entry;
            const VoxelPos p = origin_of(pos).moved(index % chunk_edge, index / chunk_area,
                                                    index / chunk_edge % chunk_edge);
            if (!plant.may_return || world.materials().is_liquid(reader.at(p))) return false;
            if (const Voxel now = reader.voxel(p);
                now.material == Material::air &&
                anchor_of(world.materials(), p, [&](VoxelPos q) { return reader.at(q); }))
                diff.note(index, now, {plant.material, now.density}, {}, {});
            return true;
        });
        if (by_chunk_[pos].empty()) by_chunk_.erase(pos);
        if (!diff.empty()) diffs.push_back(std::move(diff));
    }
    return diffs;
}

}  // namespace karst
