#pragma once
#include "scene/chunk_view.hpp"
#include "scene/surroundings.hpp"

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
                                    const LightAround& light);
    /// Gives what `paint` would, and touches only what the changes reach.
    void repaint(const ChunkMesh& mesh, const Neighbourhood& voxels, const LightAround& light,
                 const Changes& changes, ChunkColors& colors);

private:
    struct Bounced {
        std::int64_t sum;
        std::uint64_t stamp;
    };

    template <int Axis, bool Wholly>
    void paint_quad(PackedQuad quad, Shade* out);
    /// The four bounces that reach a cell along a surface that faces along the axis.
    template <int Axis>
    std::int64_t bounce_across(VoxelPos p, int index);
    void paint_quads(const BlockMesh& part, const Changes& reached, Shade* shades);
    [[nodiscard]] Shade paint_vertex(const PackedVertex& vertex) const;
    [[nodiscard]] std::uint32_t light_of_vertex(VoxelPos outside) const;

    Surroundings around_;
    /// Neighbouring quads share cells. What has the current stamp is known.
    std::vector<Bounced> bounced_ =
        std::vector<Bounced>(std::size_t{Surroundings::side} * Surroundings::steps[1]);
    std::uint64_t stamp_ = 0;
};

}  // namespace karst
