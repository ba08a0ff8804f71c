#include "world/chunk_diff.hpp"

#include <algorithm>

namespace karst {
namespace {

template <class Value>
void extend(std::vector<ChangedRun<Value>>& runs, int index, Value before, Value after) {
    if (before == after) return;
    ChangedRun<Value>* last = runs.empty() ? nullptr : &runs.back();
    if (last != nullptr && last->before == before && last->after == after &&
        last->first + last->count == index) {
        ++last->count;
    } else {
        runs.push_back({static_cast<std::uint16_t>(index), 1, before, after});
    }
}

template <class Value>
VoxelBox bounds_of(const std::vector<ChangedRun<Value>>& runs, ChunkPos pos) {
    const auto voxel = [&](int index) {
        return origin_of(pos).moved(index % chunk_edge, index / chunk_area,
                                    index / chunk_edge % chunk_edge);
    };
    VoxelBox box = VoxelBox::nothing();
    const VoxelBox whole = voxels_of(pos);
    for (const ChangedRun<Value>& run : runs) {
        const VoxelPos first = voxel(run.first), last = voxel(run.first + run.count - 1);
        const bool one_row = first.y == last.y && first.z == last.z;
        box = box.joined(one_row ? VoxelBox{first, last}
                                 : VoxelBox{{whole.min.x, first.y, whole.min.z},
                                            {whole.max.x, last.y, whole.max.z}});
    }
    return box;
}

template <class Value>
void reverse(std::vector<ChangedRun<Value>>& runs) {
    std::ranges::reverse(runs);
    for (ChangedRun<Value>& run : runs) std::swap(run.before, run.after);
}

Chunk with_voxels(const Chunk& chunk, std::span<const ChangedRun<Voxel>> runs,
                  const MaterialTable& materials) {
    if (runs.empty()) return chunk;
    ChunkVoxels voxels;
    chunk.unpack(voxels);
    for (const auto& run : runs) std::fill_n(&voxels[run.first], run.count, run.after.material);
    Chunk edited(voxels);
    if (!materials.has_smooth()) return edited;
    ChunkDensities densities;
    chunk.unpack(densities, materials);
    for (const auto& run : runs) std::fill_n(&densities[run.first], run.count, run.after.density);
    return {std::move(edited), densities, materials};
}

}  // namespace

void ChunkDiff::note(int index, Voxel before, Voxel after, Stain stain_before, Stain stain_after) {
    extend(runs, index, before, after);
    extend(stain_runs, index, stain_before, stain_after);
    voxel_count += before.material != after.material || stain_before != stain_after ? 1 : 0;
}

void ChunkDiff::append(const ChunkDiff& later) {
    runs.insert(runs.end(), later.runs.begin(), later.runs.end());
    stain_runs.insert(stain_runs.end(), later.stain_runs.begin(), later.stain_runs.end());
    voxel_count += later.voxel_count;
}

void ChunkDiff::invert() {
    reverse(runs);
    reverse(stain_runs);
}

bool ChunkDiff::moves_rock(const MaterialTable& materials) const {
    return materials.has_smooth() && std::ranges::any_of(runs, [&](const ChangedRun<Voxel>& run) {
               return run.before.density != run.after.density ||
                      materials.is_smooth(run.before.material) ||
                      materials.is_smooth(run.after.material);
           });
}

VoxelBox ChunkDiff::bounds() const { return bounds_of(runs, pos); }
VoxelBox ChunkDiff::stain_bounds() const { return bounds_of(stain_runs, pos); }

Chunk ChunkDiff::applied_to(const Chunk& chunk, const MaterialTable& materials) const {
    Chunk edited = with_voxels(chunk, runs, materials);
    if (stain_runs.empty()) return std::move(edited).with_stains(chunk.stains());
    ChunkStains stains;
    chunk.stains().unpack(stains);
    for (const auto& run : stain_runs) std::fill_n(&stains[run.first], run.count, run.after);
    return std::move(edited).with_stains(Stains(stains));
}

}  // namespace karst
