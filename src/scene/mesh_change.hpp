#pragma once
#include "lod/lod_mesh.hpp"
#include "scene/chunk_view.hpp"

namespace karst {

/// What a Scene hands to a renderer: a chunk has a new view, which is empty if the chunk is
/// dropped. The parts that have not changed are the same objects as before.
struct MeshChange {
    ChunkPos pos;
    ChunkView view;
    /// Above 0, it is a LOD node of this level that changes, and `pos` is its first chunk.
    int level = 0;
    std::shared_ptr<const LodMesh> far;
    /// Its chunks are shown too. It is there only to fade into them, by LodNode::fade.
    bool is_under_chunks = false;
};

}  // namespace karst
