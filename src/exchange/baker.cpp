#include "exchange/baker.hpp"

#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/vec4.hpp>

#include "core/color.hpp"
#include "mesh/faces.hpp"

namespace karst {

void Baker::gather(const World& world, ChunkPos pos, const Neighbourhood& around) {
    LightLease lease;
    Surroundings::Rows rows;
    rows.add(voxels_of({}).grown(1), false);
    cells_.gather(around, world.lighting().around(pos, lease), rows);
    const Atmosphere& air = world.recipe().atmosphere;
    ambient_ = air.sky ? std::nullopt : std::optional(to_linear(air.ambient) * 2.5F);
}

BakedLight Baker::on_face(VoxelPos corner, Face face) const {
    VoxelBox cells{corner.moved(-1, -1, -1), corner};
    const int axis = normal_axis(face);
    cells.min[axis] = cells.max[axis] = corner[axis] - (normal_sign(face) > 0 ? 0 : 1);
    return mean(cells, normal_of(face));
}

BakedLight Baker::from(glm::vec3 linear) {
    const glm::vec<3, std::uint16_t> steps(glm::clamp(linear, 0.F, 1.F) * 65535.F);
    return {steps.r, steps.g, steps.b, 65535};
}

BakedLight Baker::mean(const VoxelBox& cells, glm::vec3 normal) const {
    glm::vec4 levels(0);
    float open = 0;
    cells.for_each([&](VoxelPos p) {
        const std::uint32_t cell = cells_.cell(Surroundings::index_of(p));
        if (cell == Surroundings::opaque) return;
        levels += glm::vec4(cell & 255, cell >> 8 & 255, cell >> 16 & 255, cell >> 24);
        ++open;
    });
    levels /= std::max(open, 1.F);
    // The curves of shaders/light.glsl, at one exposure for both day and cave.
    const float most = std::max({levels.r, levels.g, levels.b});
    const glm::vec3 lamps =
        4 * std::exp2((most - 31) / 3) *
        glm::max(glm::exp2((glm::vec3(levels) - most) / 4.F) - std::exp2(-most / 4), 0.F);
    const glm::vec3 day = ambient_.value_or(glm::vec3(std::exp2((levels.w - 31) / 4)));
    const float facing = 0.68F + 0.32F * normal.y + 0.1F * normal.z;
    const float openness = cells.volume() == 1 ? 1 : std::min(0.2F + 0.2F * open, 1.F);
    return from((day * facing + lamps) * openness + 0.01F);
}

}  // namespace karst
