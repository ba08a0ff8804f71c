#include "app/effects/rain_shelter.hpp"

namespace karst {

std::shared_ptr<const RainShelter> shelter_round(const ChunkSource& world, Vec3 eye,
                                                 const LightProbe& light_at) {
    const MaterialTable& materials = world.materials();
    // On an even grid, so that the columns which are probed stay the same as the eye moves.
    const VoxelPos near = corner_round(eye), corner{near.x & ~1, near.y, near.z & ~1};
    const auto stops_rain = [&](Material m) {
        return materials.is_solid(m) || materials.is_liquid(m);
    };
    constexpr int top = chunk_edge - 1;
    std::array<std::uint32_t, chunk_edge> shaded{};
    for (int z = 0; z < chunk_edge; z += 2) {
        for (int x = 0; x < chunk_edge; x += 2) {
            const std::optional<Light> light = light_at(corner.moved(x, top, z));
            if (!light) return nullptr;
            for (const int row : {z, z + 1}) shaded[row] |= (*light)[3] < max_light ? 3U << x : 0;
        }
    }
    RainShelter shelter{corner, mark_from(world, corner, stops_rain)};
    for (int z = 0; z < chunk_edge; ++z) shelter.dry[top * chunk_edge + z] |= shaded[z];
    // Clear glass casts no shade, so it has to be looked for.
    for (int up = chunk_edge; up <= 3 * chunk_edge; up += chunk_edge) {
        const RowMask higher = mark_from(world, corner.moved(0, up, 0), stops_rain);
        for (int row = 0; row < chunk_area; ++row)
            shelter.dry[top * chunk_edge + row % chunk_edge] |= higher[row];
    }
    for (int row = top * chunk_edge - 1; row >= 0; --row)
        shelter.dry[row] |= shelter.dry[row + chunk_edge];
    return std::make_shared<const RainShelter>(shelter);
}

}  // namespace karst
