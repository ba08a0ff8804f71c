#include "world/edit.hpp"

#include <glm/common.hpp>

namespace karst {

VoxelBox Edit::bounds() const {
    if (const auto* box = std::get_if<VoxelBox>(&region)) return box->clipped(world_box);
    const auto& sphere = std::get<Sphere>(region);
    const auto corner = [&](double reach) {
        return voxel_at(glm::clamp(sphere.centre + reach, -1.0 * world_limit, 1.0 * world_limit));
    };
    return {corner(-sphere.radius), corner(sphere.radius)};
}

std::int64_t ChunkDiff::voxel_count() const {
    std::int64_t count = 0;
    for (const ChangedRun& run : runs) count += run.count;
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
    for (ChangedRun& run : runs) std::swap(run.before, run.after);
}

Chunk ChunkDiff::applied_to(const Chunk& chunk) const {
    ChunkVoxels voxels;
    chunk.unpack(voxels);
    for (const ChangedRun& run : runs) std::fill_n(&voxels[run.first], run.count, run.after);
    return Chunk(voxels);
}

ChunkDiff diff_of(const Edit& edit, const VoxelBox& within, ChunkPos pos, const Chunk& chunk) {
    ChunkDiff diff{pos, {}};
    if (chunk.is_uniform() && chunk.at(0) == edit.material) return diff;
    const auto* sphere = std::get_if<Sphere>(&edit.region);
    within.clipped(voxels_of(pos)).for_each([&](VoxelPos p) {
        if (sphere != nullptr) {
            const Vec3 offset = corner_of(p) + 0.5 - sphere->centre;
            if (glm::dot(offset, offset) > sphere->radius * sphere->radius) return;
        }
        const int index = index_in_chunk(p);
        const Material before = chunk.at(index);
        if (before == edit.material) return;
        ChangedRun* last = diff.runs.empty() ? nullptr : &diff.runs.back();
        if (last != nullptr && last->before == before && last->first + last->count == index) {
            ++last->count;
        } else {
            diff.runs.push_back({static_cast<std::uint16_t>(index), 1, before, edit.material});
        }
    });
    diff.runs.shrink_to_fit();
    return diff;
}

}  // namespace karst
