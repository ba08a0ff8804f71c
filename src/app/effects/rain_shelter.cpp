#include "app/effects/rain_shelter.hpp"

namespace karst {

std::shared_ptr<const RainShelter> shelter_round(const ChunkSource& world, Vec3 eye,
                                                 const LightProbe& light_at) {
    const MaterialTable& materials = world.materials();
    // On an even grid, so that the columns which are probed stay the same as the eye moves.
    const VoxelPos near = corner_round(eye), corner{near.x & ~1, near.y, near.z & ~1};
    RainShelter shelter{corner, mark_from(world, corner, [&](Material m) {
                            return materials.is_solid(m) || materials.is_liquid(m);
                        })};
    constexpr int top = chunk_edge - 1;
    for (int z = 0; z < chunk_edge; z += 2) {
        for (int x = 0; x < chunk_edge; x += 2) {
            const std::optional<Light> light = light_at(corner.moved(x, top, z));
            if (!light) return nullptr;
            for (const int row : {z, z + 1})
                shelter.dry[top * chunk_edge + row] |= (*light)[3] < max_light ? 3U << x : 0;
        }
    }
    for (int row = top * chunk_edge - 1; row >= 0; --row)
        shelter.dry[row] |= shelter.dry[row + chunk_edge];
    return std::make_shared<const RainShelter>(shelter);
}

}  // namespace karst
