// What every kind of input turns into before it changes a world.
#pragma once
#include <cstdint>
#include <functional>

#include "voxel/region.hpp"
#include "voxel/volume.hpp"
#include "world/chunk_diff.hpp"

namespace karst {

/// Whether the region holds any voxel of a small box.
[[nodiscard]] bool overlaps(const Region& region, const VoxelBox& box);

/// A model, where it is to go.
struct Stamp {
    Volume voxels;
    std::vector<std::optional<Material>>
        materials;  ///< By value. Where unset, what was there stays.
    VoxelPos origin;
    /// Its cells have the densities and stains that they had in a world. Air with a density then
    /// digs nothing, and only tells where the surface of the rock beside it lies.
    bool is_exact = false;

    Orientation orientation;  ///< Of the voxels. The materials are already turned so.
    bool air_digs = false;    ///< Though it is exact: it is a copy of a whole box.

    /// For this and the next, `p` is in the world, and lies close to the model.
    [[nodiscard]] Volume::Cell cell(VoxelPos p) const { return voxels.cell(source(p)); }
    [[nodiscard]] std::optional<Material> at(VoxelPos p) const {
        return materials[voxels.at(source(p))];
    }
    /// False only if it has nothing in the box.
    [[nodiscard]] bool may_reach(const VoxelBox& box) const {
        return chunks_of(VoxelBox::between(source(box.min), source(box.max)))
            .any_of([&](ChunkPos pos) { return voxels.find(pos) != nullptr; });
    }
    [[nodiscard]] VoxelPos source(VoxelPos p) const {
        p = p.moved(-origin.x, -origin.y, -origin.z);
        return orientation == Orientation{} ? p : orientation.source(p, voxels.size());
    }
};

struct Edit {
    enum class Mode : std::uint8_t {
        put,        ///< Every voxel becomes the material.
        add,        ///< Only those that are not solid do.
        paint,      ///< Only those of the material's own shape do, and no surface moves.
        smooth,     ///< Evens smooth rock out; what opens up becomes the material.
        flatten,    ///< The same, towards the plane.
        stain,      ///< Solid voxels take the stain, and nothing else changes.
        blast,      ///< Like `put` with a ragged edge, and it leaves soot. The region is a sphere.
        replace,    ///< Only those of the material `from` do, and they keep their states.
        stamp,      ///< Each voxel becomes what the stamp has there. The region is a box.
        overwrite,  ///< The same, with exactly the stamp's densities. It is never sent to a server.
    };

    Region region;
    Material material;
    Mode mode = Mode::put;
    Vec3 plane_point{}, plane_normal{0, 1, 0};
    Stain stain = Stain::none;
    std::shared_ptr<const Stamp> stamp;
    Material from = Material::air;
    bool is_from_exact = false;  ///< Its states must be the same too.
    /// A bit for each state of `material`, in the order of their names, that does not keep its
    /// value.
    std::uint8_t given_states = 0;

    /// Voxels past its region within which it may change something.
    [[nodiscard]] int reach(const MaterialTable& materials) const;
};

/// What `edit` would change in the part of the chunk at `pos` that lies in `within`. `read` gives
/// the voxels as they are. A voxel whose material changes, by more than a state, loses its stain.
[[nodiscard]] ChunkDiff diff_of(const Edit& edit, const VoxelBox& within, ChunkPos pos,
                                const Chunk& chunk, const MaterialTable& materials,
                                const std::function<Voxel(VoxelPos)>& read);

}  // namespace karst
