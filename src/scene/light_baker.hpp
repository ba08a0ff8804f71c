#pragma once
#include "scene/chunk_view.hpp"
#include "scene/light_neighbourhood.hpp"
#include "scene/tint_grid.hpp"

namespace karst {

/// Bakes a mesh's smooth lighting, colour bleeding and stains, and its blocks' ambient occlusion,
/// into a VertexLight for each corner. Owns working memory, so each thread needs its own.
class LightBaker {
public:
    /// A voxel's light bears on the meshes of the chunks within this many voxels; its material and
    /// stain, on those within the next.
    static constexpr int light_reach = light_margin,
                         surface_reach = 1 + LightNeighbourhood::bounce_reach;

    /// The voxels, from the chunk's lowest, that have changed since some colours were made.
    struct Changes {
        VoxelBox light = VoxelBox::nothing(), surfaces = VoxelBox::nothing();
    };

    [[nodiscard]] ChunkColors bake(const ChunkMesh& mesh, const Neighbourhood& voxels,
                                   const LightAround& light, const TintGrid* tints = nullptr);
    /// Gives what `bake` would, and takes over from an older view of the chunk what the changes do
    /// not reach.
    [[nodiscard]] ChunkColors rebake(const ChunkMesh& mesh, const Neighbourhood& voxels,
                                     const LightAround& light, const ChunkView& old,
                                     const Changes& changes, const TintGrid* tints = nullptr);

private:
    struct Bounced {
        std::int64_t sum;
        std::uint64_t stamp;
    };

    /// A quad or a vertex whose colours have to be worked out: all, or the light alone.
    struct Task {
        PackedQuad quad;
        std::uint32_t vertex_light;  ///< Its first, among the chunk's.
        bool wholly;
    };

    void add_task(std::vector<Task>& tasks, Task task, const VoxelBox& cells);
    /// Fills the tasks, and copies what is kept. `old` may be empty.
    void plan(const ChunkMesh& mesh, const ChunkView& old, const Changes& reached,
              ChunkColors& colors);
    template <int Axis, bool Wholly>
    void bake_quad(PackedQuad quad, VertexLight* out);
    /// The four bounces that reach a cell along a surface that faces along the axis.
    template <int Axis>
    std::int64_t bounce_across(VoxelPos p, int index);
    [[nodiscard]] VertexLight bake_vertex(const PackedVertex& vertex) const;
    [[nodiscard]] std::uint32_t light_of_vertex(VoxelPos outside) const;

    LightNeighbourhood around_;
    std::vector<Task> quads_, vertices_;
    LightNeighbourhood::Rows needed_;
    std::vector<std::uint32_t>
        old_positions_;  ///< A hash table of an old mesh's quads or vertices.
    /// Neighbouring quads share cells. What has the current stamp is known.
    std::vector<Bounced> bounced_ =
        std::vector<Bounced>(std::size_t{LightNeighbourhood::side} * LightNeighbourhood::steps[1]);
    std::uint64_t stamp_ = 0;
    bool is_near_shapes_ = false;  ///< Some shaped block in or round the chunk stops light.
};

}  // namespace karst
