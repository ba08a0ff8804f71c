#pragma once
#include <glm/vec2.hpp>

#include "terrain/terrain_sampler.hpp"

namespace karst {

/// The biomes' tint over a chunk's footprint.
class TintGrid {
public:
    TintGrid(TerrainSampler& sampler, ChunkPos pos) {
        std::vector<Vec3> positions;
        VoxelBox{{}, {side - 1, 0, side - 1}}.for_each([&](VoxelPos p) {
            positions.push_back(corner_of(origin_of(pos)) + corner_of(p) * (1.0 * step));
        });
        sampler.set(positions);
        tints_ = sampler.tints();
    }

    /// Multiplies the three low bytes of `bounce` by the tint at a corner of the chunk's voxels.
    [[nodiscard]] std::uint32_t applied(std::uint32_t bounce, int x, int z) const {
        const int column = std::min(x / step, side - 2), row = std::min(z / step, side - 2);
        const glm::vec2 t = glm::vec2(x - column * step, z - row * step) / float{step};
        const glm::vec3* near = &tints_[row * side + column];
        const glm::vec3 tint = glm::mix(glm::mix(near[0], near[1], t.x),
                                        glm::mix(near[side], near[side + 1], t.x), t.y);
        const glm::uvec3 bytes(glm::clamp(
            tint * glm::vec3(bounce & 255, bounce >> 8 & 255, bounce >> 16 & 255), 0.F, 255.F));
        return (bounce & 255U << 24) | bytes.b << 16 | bytes.g << 8 | bytes.r;
    }

private:
    static constexpr int step = 8, side = chunk_edge / step + 1;

    std::vector<glm::vec3> tints_;
};

}  // namespace karst
