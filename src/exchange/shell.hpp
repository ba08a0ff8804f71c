#pragma once
#include <map>

#include "exchange/lattice.hpp"
#include "exchange/vertex_color_baker.hpp"
#include "terrain/terrain_sampler.hpp"

namespace karst {

struct ShellOptions {
    VoxelBox box;
    VoxelPos origin;             ///< That positions are measured from.
    float quantum = 1 / 1024.F;  ///< Metres. A float holds each multiple of it within the box.
    /// All that is solid makes one bare shell, with exactly two triangles at each edge. Else what
    /// is opaque makes one, as do leaves, each glass and each liquid.
    bool is_for_printing = false;
    bool has_materials = true;  ///< Else all is of one.
    bool is_surface = false;    ///< It lacks the box's sides, and in a world with a sky all that no
                                ///< daylight reaches.
    bool bakes_light = false;
    float tolerance = 0;  ///< Metres, to simplify by.
};

/// Makes closed surfaces of a box of the world, a chunk at a time. Flat faces are merged, and yet
/// no corner lies on another triangle's edge. Owns working memory, so each thread needs its own.
class ShellMesher {
public:
    /// `world` must outlive this.
    explicit ShellMesher(const World& world)
        : world_(world), survey_(world.recipe(), world.recipe().tape, 1) {}

    [[nodiscard]] std::vector<Part> mesh(ChunkPos pos, const ShellOptions& options);

private:
    /// Faces of voxels, side by side.
    struct FaceRectangle {
        VoxelPos voxel;
        Face face;
        std::uint16_t part;
        int width = 1, height = 1;
    };

    /// 0 for none.
    [[nodiscard]] std::uint16_t shell_of(Material material) const;
    /// Whether a face towards that voxel is left out.
    [[nodiscard]] bool hides(VoxelPos open) const {
        return options_.is_surface &&
               (!box_.contains(open) || (world_.recipe().atmosphere.sky && !baker_.sees_sky(open)));
    }
    [[nodiscard]] bool is_buried(const Neighbourhood& around) const;
    void find_biomes(ChunkPos pos);
    [[nodiscard]] std::uint16_t part_for(const Neighbourhood& around, VoxelPos voxel, Face face,
                                         QuadTrim trim = {});
    void find_patches(const Neighbourhood& around, Face face);
    /// Whether the voxel shares that edge of its face with another, and nothing more.
    [[nodiscard]] bool is_pinched(VoxelPos voxel, Face face, int axis, int sign) const;
    [[nodiscard]] Corner corner_of(const FaceRectangle& rectangle, VoxelPos point);
    void add_triangles(const FaceRectangle& rectangle);
    void add_plants(const Neighbourhood& around);

    void add_shaped_block(const Neighbourhood& around, VoxelPos voxel);
    void simplify_curved_parts();
    void finish(Part& part, ChunkPos pos) const;

    const World& world_;
    TerrainSampler survey_;
    ShellOptions options_;
    VoxelBox box_;  ///< That of the options, from the chunk's lowest voxel.
    CornerLattice lattice_;
    VertexColorBaker baker_;
    std::vector<std::uint16_t> shells_ = std::vector<std::uint16_t>(CornerLattice::cells);
    std::vector<std::uint64_t> kinds_ =
        std::vector<std::uint64_t>(CornerLattice::cells);  ///< Of faces that may merge.
    std::vector<bool> is_corner_;                          ///< Of some patch.
    std::array<std::int8_t, chunk_area> biomes_{};
    std::vector<FaceRectangle> rectangles_;
    std::map<MaterialKey, std::uint16_t> positions_;
    std::vector<Part> parts_;
};

}  // namespace karst
