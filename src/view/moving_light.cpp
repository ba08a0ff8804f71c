#include "view/moving_light.hpp"

namespace karst {

MovingLight::MovingLight(const ChunkSource& world, Vec3 at, glm::vec3 linear_color)
    : position(at), color(linear_color), corner(voxel_at(at - chunk_edge / 2.0 + 0.5)), opaque{} {
    const VoxelBox box{corner, corner.moved(chunk_edge - 1, chunk_edge - 1, chunk_edge - 1)};
    chunks_of(box).for_each([&](ChunkPos pos) {
        const RowMask rows = world.chunk(pos)->mark([&](Material m) {
            return world.materials().is_full(m) && world.materials()[m].stops_light();
        });
        const int shift = origin_of(pos).x - corner.x;
        VoxelBox starts = box.clipped(voxels_of(pos));
        starts.max.x = starts.min.x;
        starts.for_each([&](VoxelPos p) {
            const std::uint32_t row = rows[index_in_chunk(p) / chunk_edge];
            opaque[(p.y - corner.y) * chunk_edge + p.z - corner.z] |=
                shift > 0 ? row << shift : row >> -shift;
        });
    });
}

}  // namespace karst
