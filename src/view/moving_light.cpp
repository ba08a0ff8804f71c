#include "view/moving_light.hpp"

namespace karst {

RowMask mark_from(const ChunkSource& world, VoxelPos corner,
                  const std::function<bool(Material)>& test) {
    RowMask marks{};
    const VoxelBox box{corner, corner.moved(chunk_edge - 1, chunk_edge - 1, chunk_edge - 1)};
    chunks_of(box).for_each([&](ChunkPos pos) {
        const RowMask rows = world.chunk(pos)->mark(std::cref(test));
        const int shift = origin_of(pos).x - corner.x;
        VoxelBox starts = box.clipped(voxels_of(pos));
        starts.max.x = starts.min.x;
        starts.for_each([&](VoxelPos p) {
            const std::uint32_t row = rows[index_in_chunk(p) / chunk_edge];
            marks[(p.y - corner.y) * chunk_edge + p.z - corner.z] |=
                shift > 0 ? row << shift : row >> -shift;
        });
    });
    return marks;
}

RowMask mark_opaque_from(const ChunkSource& world, VoxelPos corner) {
    const MaterialTable& materials = world.materials();
    return mark_from(world, corner, [&](Material m) {
        return materials.is_full(m) && materials[m].stops_light();
    });
}

MovingLight::MovingLight(const ChunkSource& world, Vec3 at, glm::vec3 linear_color)
    : position(at),
      color(linear_color),
      corner(corner_round(at)),
      opaque(mark_opaque_from(world, corner)) {}

}  // namespace karst
