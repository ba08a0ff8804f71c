#pragma once
#include <karst/karst.h>

#include "scene/chunk_view.hpp"

namespace karst {

/// A chunk's view as arrays that any renderer can take.
struct PlainMesh {
    std::vector<karst_vertex> vertices;
    std::vector<karst_color> colors;
    std::vector<std::uint32_t> indices;
    std::array<std::uint32_t, KARST_SMOOTH + 1> part_ends{};
};

/// The view has a mesh. Unless it `merges`, each voxel's face has vertices of its own, for its
/// light.
[[nodiscard]] PlainMesh unpack(const ChunkView& view, const MaterialTable& materials, bool merges);

/// Whether two views unpack to the same vertices and indices.
[[nodiscard]] bool has_same_shape(const ChunkView& a, const ChunkView& b);

}  // namespace karst
