#include "world/chunk_diff.hpp"

#include <algorithm>

namespace karst {

void ChunkDiff::note(int index, Voxel before, Voxel after) {
    if (before == after) return;
    ChangedRun* last = runs.empty() ? nullptr : &runs.back();
    if (last != nullptr && last->before == before && last->after == after &&
        last->first + last->count == index) {
        ++last->count;
    } else {
        runs.push_back({static_cast<std::uint16_t>(index), 1, before, after});
    }
}

std::int64_t ChunkDiff::voxel_count() const {
    std::int64_t count = 0;
    for (const ChangedRun& run : runs)
        count += run.before.material != run.after.material ? run.count : 0;
    return count;
}

VoxelBox ChunkDiff::bounds() const {
    const auto voxel = [&](int index) {
        return origin_of(pos).moved(index % chunk_edge, index / chunk_area,
                                    index / chunk_edge % chunk_edge);
    };
    VoxelBox box{voxel(runs[0].first), voxel(runs[0].first)};
    const VoxelBox whole = voxels_of(pos);
    for (const ChangedRun& run : runs) {
        const VoxelPos first = voxel(run.first), last = voxel(run.first + run.count - 1);
        const bool one_row = first.y == last.y && first.z == last.z;
        box = box.joined(one_row ? VoxelBox{first, last}
                                 : VoxelBox{{whole.min.x, first.y, whole.min.z},
                                            {whole.max.x, last.y, whole.max.z}});
    }
    return box;
}

void ChunkDiff::invert() {
    std::ranges::reverse(runs);
    for (ChangedRun& run : runs) std::swap(run.before, run.after);
}

Chunk ChunkDiff::applied_to(const Chunk& chunk, const MaterialTable& materials) const {
    ChunkVoxels voxels;
    chunk.unpack(voxels);
    for (const ChangedRun& run : runs)
        std::fill_n(&voxels[run.first], run.count, run.after.material);
    Chunk edited(voxels);
    if (!materials.has_smooth()) return edited;
    ChunkDensities densities;
    chunk.unpack(densities, materials);
    for (const ChangedRun& run : runs)
        std::fill_n(&densities[run.first], run.count, run.after.density);
    return {std::move(edited), densities, materials};
}

}  // namespace karst
