#pragma once
#include <unordered_map>
#include <unordered_set>

#include "mesh/portals.hpp"
#include "render/camera.hpp"

namespace karst {

using ChunkSet = std::unordered_set<ChunkPos, ChunkPosHash>;

/// Finds the chunks that rock does not hide. From the eye's own space it looks through portal after
/// portal, each of which narrows the part of the picture that can show what lies beyond.
class Occlusion {
public:
    /// The search gives up after this many spaces, as it would cost more than it saves.
    static constexpr std::size_t max_spaces = 4096;

    /// A chunk with null portals, like one that was never set, blocks nothing. `has_rock` says
    /// whether it has a smooth mesh, which reaches half a voxel into the next chunks.
    void set(ChunkPos pos, std::shared_ptr<const Portals> portals, bool has_rock);

    /// Adds every chunk within `reach` metres that the camera may see. The eye must not be inside
    /// anything. Returns false if it gave up.
    [[nodiscard]] bool find_visible(const Camera& camera, double reach, ChunkSet& visible) const;

private:
    friend class PortalSearch;
    struct Known {
        std::shared_ptr<const Portals> portals;
        bool has_rock;
    };

    std::unordered_map<ChunkPos, Known, ChunkPosHash> known_;
    int with_rock_ = 0;  ///< Of those.
};

}  // namespace karst
