#pragma once
#include "formats/model.hpp"
#include "view/frame.hpp"

namespace karst {

/// A preview of blocks that are about to be placed: each is shrunk, so that the world shows between
/// them. A large model is shown by an even sample of its voxels.
class Ghost {
public:
    static constexpr std::size_t max_blocks = 2000;

    Ghost() = default;
    /// Of the model's outside.
    Ghost(const Model& model, const MaterialTable& materials);

    /// With its lowest corner there, once it is turned.
    void add_to(Frame& frame, const MaterialTable& materials, VoxelPos corner,
                Orientation orientation) const;
    /// `side` is in voxels.
    static void add_block(Frame& frame, const MaterialTable& materials, Material material,
                          VoxelPos voxel, int side = 1);

private:
    std::vector<std::pair<VoxelPos, Material>> blocks_;
    VoxelPos size_;
    int stride_ = 1;
};

}  // namespace karst
