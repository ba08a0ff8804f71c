#include "exchange/vertex_color_baker.hpp"

#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/vec4.hpp>

#include "core/color.hpp"
#include "light/curves.hpp"
#include "mesh/faces.hpp"

namespace karst {

void VertexColorBaker::gather(const World& world, ChunkPos pos, const Neighbourhood& around) {
    LightLease lease;
    LightNeighbourhood::Rows rows;
    rows.add(voxels_of({}).grown(1), false);
    cells_.gather(around, world.lighting().around(pos, lease), rows);
    const Atmosphere& air = world.recipe().atmosphere;
    ambient_ = air.sky ? std::nullopt : std::optional(to_linear(air.ambient) * 2.5F);
}

BakedLight VertexColorBaker::on_face(VoxelPos corner, Face face) const {
    VoxelBox cells{corner.moved(-1, -1, -1), corner};
    const int axis = normal_axis(face);
    cells.min[axis] = cells.max[axis] = corner[axis] - (normal_sign(face) > 0 ? 0 : 1);
    return mean(cells, normal_of(face));
}

BakedLight VertexColorBaker::on_shape(VoxelPos voxel, Face face) const {
    for (const VoxelPos p : {voxel, across(voxel, face)}) {
        if (cells_.cell(LightNeighbourhood::index_of(p)) != LightNeighbourhood::opaque)
            return mean({p, p}, normal_of(face));
    }
    return mean(VoxelBox{voxel, voxel}.grown(1), normal_of(face));
}

BakedLight VertexColorBaker::from(glm::vec3 linear) {
    const glm::vec<3, std::uint16_t> steps(glm::clamp(linear, 0.F, 1.F) * 65535.F);
    return {steps.r, steps.g, steps.b, 65535};
}

BakedLight VertexColorBaker::mean(const VoxelBox& cells, glm::vec3 normal) const {
    glm::vec4 levels(0);
    float open = 0;
    cells.for_each([&](VoxelPos p) {
        const std::uint32_t cell = cells_.cell(LightNeighbourhood::index_of(p));
        if (cell == LightNeighbourhood::opaque) return;
        levels += glm::vec4(cell & 255, cell >> 8 & 255, cell >> 16 & 255, cell >> 24);
        ++open;
    });
    levels /= std::max(open, 1.F);
    // A white noon, at one exposure for both day and cave.
    const float sky = curves::skylight(levels.w);
    const glm::vec3 day = ambient_.value_or(glm::vec3(sky)),
                    lamps = curves::lamplight(levels) *
                            (ambient_ ? 1 : curves::lamp_share(sky, glm::vec3(1), {}, 0));
    const float facing = 0.68F + 0.32F * normal.y + 0.1F * normal.z;
    const float ambient_occlusion = cells.volume() == 1 ? 1 : std::min(0.2F + 0.2F * open, 1.F);
    // A vertex's colour goes no higher than 1, and is scaled as a whole so that a lamp keeps its
    // hue.
    const glm::vec3 light = (day * facing + lamps) * ambient_occlusion + 0.01F;
    return from(light / std::max({light.r, light.g, light.b, 1.F}));
}

}  // namespace karst
