#pragma once
#include "exchange/part.hpp"
#include "mesh/greedy.hpp"
#include "scene/light_neighbourhood.hpp"
#include "world/world.hpp"

namespace karst {

/// Turns a chunk's light into colours for a renderer that adds none. Positions are from the chunk's
/// lowest voxel. Owns working memory, so each thread needs its own.
class VertexColorBaker {
public:
    /// `around` must outlive the questions.
    void gather(const World& world, ChunkPos pos, const Neighbourhood& around);

    /// At a corner of a face.
    [[nodiscard]] BakedLight on_face(VoxelPos corner, Face face) const;
    /// On smooth rock that passes near a corner.
    [[nodiscard]] BakedLight near(VoxelPos corner, glm::vec3 normal) const {
        return mean({corner.moved(-1, -1, -1), corner}, normal);
    }
    [[nodiscard]] BakedLight in(VoxelPos voxel) const { return mean({voxel, voxel}, {0, 1, 0}); }
    /// On a shaped block, which may have no light of its own.
    [[nodiscard]] BakedLight on_shape(VoxelPos voxel, Face face) const;
    /// False for a voxel, in the chunk or next to it, that is open and gets none of the sky's
    /// light.
    [[nodiscard]] bool sees_sky(VoxelPos voxel) const {
        const std::uint32_t cell = cells_.cell(LightNeighbourhood::index_of(voxel));
        return cell == LightNeighbourhood::opaque || cell >> 24 != 0;
    }
    /// Of an even light.
    [[nodiscard]] static BakedLight from(glm::vec3 linear);

private:
    [[nodiscard]] BakedLight mean(const VoxelBox& cells, glm::vec3 normal) const;

    LightNeighbourhood cells_;
    std::optional<glm::vec3> ambient_;  ///< In a world with no sky.
};

}  // namespace karst
