#pragma once
#include "scene/chunk_view.hpp"
#include "scene/surroundings.hpp"
#include "scene/tint_grid.hpp"

namespace karst {

/// Works out a mesh's colours. Owns working memory, so each thread needs its own.
class Painter {
public:
    /// A voxel's light bears on the meshes of the chunks within this many voxels; its material and
    /// stain, on those within the next.
    static constexpr int light_reach = light_margin, surface_reach = 1 + Surroundings::bounce_reach;

    /// The voxels, from the chunk's lowest, that have changed since some colours were made.
    struct Changes {
        VoxelBox light = VoxelBox::nothing(), surfaces = VoxelBox::nothing();
    };

    [[nodiscard]] ChunkColors paint(const ChunkMesh& mesh, const Neighbourhood& voxels,
                                    const LightAround& light, const TintGrid* tints = nullptr);
    /// Gives what `paint` would, and takes over from an older view of the chunk what the changes do
    /// not reach.
    [[nodiscard]] ChunkColors repaint(const ChunkMesh& mesh, const Neighbourhood& voxels,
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
        std::uint32_t shade;  ///< Its first, among the chunk's.
        bool wholly;
    };

    void add_task(std::vector<Task>& tasks, Task task, const VoxelBox& cells);
    /// Fills the tasks, and copies what is kept. `old` may be empty.
    void plan(const ChunkMesh& mesh, const ChunkView& old, const Changes& reached,
              ChunkColors& colors);
    template <int Axis, bool Wholly>
    void paint_quad(PackedQuad quad, Shade* out);
    /// The four bounces that reach a cell along a surface that faces along the axis.
    template <int Axis>
    std::int64_t bounce_across(VoxelPos p, int index);
    [[nodiscard]] Shade paint_vertex(const PackedVertex& vertex) const;
    [[nodiscard]] std::uint32_t light_of_vertex(VoxelPos outside) const;

    Surroundings around_;
    std::vector<Task> quads_, vertices_;
    Surroundings::Rows needed_;
    std::vector<std::uint32_t> old_places_;  ///< A hash table of an old mesh's quads or vertices.
    /// Neighbouring quads share cells. What has the current stamp is known.
    std::vector<Bounced> bounced_ =
        std::vector<Bounced>(std::size_t{Surroundings::side} * Surroundings::steps[1]);
    std::uint64_t stamp_ = 0;
};

}  // namespace karst
