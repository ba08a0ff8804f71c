#pragma once
#include <karst/karst.h>

#include "lod/lod_mesh.hpp"
#include "scene/chunk_view.hpp"

namespace karst {

// The engine's packed meshes, as arrays that any renderer can take.

struct PlainMesh {
    std::vector<karst_vertex> vertices;
    std::vector<karst_color> colors;
    std::vector<karst_blend> blends;  ///< Empty if there is no smooth rock.
    std::vector<std::uint32_t> indices;
    std::array<std::uint32_t, KARST_SMOOTH + 1> part_ends{};
};

/// The view has a mesh. Unless it `merges`, each voxel's face has vertices of its own, for its
/// light.
[[nodiscard]] PlainMesh unpack(const ChunkView& view, const MaterialTable& materials, bool merges);

/// Whether two views unpack to the same vertices and indices.
[[nodiscard]] bool has_same_shape(const ChunkView& a, const ChunkView& b);

struct PlainCollider {
    std::vector<glm::vec3> positions;
    std::vector<std::uint32_t> indices;
    std::vector<std::uint16_t> materials;
};
[[nodiscard]] PlainCollider collider_of(const ChunkMesh& mesh, const MaterialTable& materials);

struct PlainLodMesh {
    std::vector<karst_lod_vertex> vertices;
    std::vector<karst_lod_box> boxes;
};
[[nodiscard]] PlainLodMesh unpack(const LodMesh& mesh, LodNode node);

[[nodiscard]] std::vector<karst_instance> unpack(std::span<const ScatterInstance> instances);

}  // namespace karst
