#include "mesh/hidden_voxels.hpp"

namespace karst {

bool HiddenVoxels::find(const Neighbourhood& around) {
    const auto holds_any = [&](RenderBucket bucket) {
        return std::ranges::any_of(around.chunks, [&](const ChunkRef& chunk) {
            return std::ranges::any_of(chunk->palette(), [&](Material m) {
                return around.materials.bucket(m) == bucket && around.materials.is_full(m);
            });
        });
    };
    if (!holds_any(RenderBucket::smooth) || !holds_any(RenderBucket::solid)) return false;

    rows_.fill(0);
    ChunkBox{}.grown(1).for_each([&](ChunkPos offset) {
        const RowMask opaque = around.at(offset).mark([&](Material m) {
            return around.materials.hides_faces(m) || around.materials.is_smooth(m);
        });
        const VoxelBox part = voxels_of({}).grown(rim).clipped(voxels_of(offset));
        for (int y = part.min.y; y <= part.max.y; ++y) {
            for (int z = part.min.z; z <= part.max.z; ++z) {
                const std::uint64_t bits = opaque[index_in_chunk({0, y, z}) / chunk_edge];
                rows_[(y + rim) * side + z + rim] |= offset.x < 0
                                                         ? bits >> (chunk_edge - rim)
                                                         : bits << (rim + offset.x * chunk_edge);
            }
        }
    });
    for (std::uint64_t& bits : rows_) bits &= bits << 1 & bits >> 1;
    for (const std::size_t step : {1, side}) {
        const auto before = rows_;
        for (std::size_t i = step; i + step < rows_.size(); ++i)
            rows_[i] &= before[i - step] & before[i + step];
    }
    return true;
}

}  // namespace karst
