#pragma once
#include <span>
#include <vector>

#include "mesh/block_mesh.hpp"

namespace karst {

/// Meshes shaped blocks, as trimmed quads among those of the cubes, so they need no pipeline or
/// draw of their own. Owns working memory, so each thread needs its own.
class ShapeMesher {
public:
    /// Of one render bucket. Past either, a chunk's blocks are drawn as their hulls, which always
    /// fit.
    static constexpr std::size_t max_quads = 200'000, max_vertex_lights = 800'000;

    /// Adds the middle chunk's to the meshes of its cubes, which are by RenderBucket. A face that a
    /// neighbour covers is left out, and one that runs on through like blocks is one quad.
    void add(const Neighbourhood& around, std::span<BlockMesh> meshes);

private:
    struct Trimmed {
        PackedQuad quad;
        QuadTrim trim;
    };
    /// Fills `by_face_`, with vertex lights from `lights` on. False if they pass the limits.
    bool collect(const Neighbourhood& around, const RowMask& blocks, bool as_hulls,
                 std::uint32_t& lights);

    ChunkVoxels voxels_{};
    std::array<std::vector<Trimmed>, face_count> by_face_;
};

}  // namespace karst
