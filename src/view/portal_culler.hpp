#pragma once
#include <map>
#include <span>
#include <unordered_map>

#include "mesh/portals.hpp"
#include "view/camera.hpp"

namespace karst {

/// Occlusion culling by portals: finds the chunks that rock does not hide. From the eye's own space
/// it looks through portal after portal, each of which narrows the part of the picture that can
/// show what lies beyond.
class PortalCuller {
public:
    /// A search gives up after this many chunks, as it would cost more than it saves.
    static constexpr std::size_t max_chunks = 3000;

    /// A chunk with null portals, like one that was never set, blocks nothing. `has_rock` says
    /// whether its mesh has smooth rock, which reaches half a voxel into the next chunks.
    void set(ChunkPos pos, std::shared_ptr<const Portals> portals, bool has_mesh, bool has_rock);

    /// Finds the meshes within `reach` metres that any of the cameras may see. No eye may be inside
    /// anything. Returns false if it gave up.
    [[nodiscard]] bool search(std::span<const Camera> cameras, double reach);
    /// Whether, by the last search, anything beyond its reach may be seen.
    [[nodiscard]] bool sees_out() const { return sees_out_ || known_.empty(); }
    /// By the last search, for a chunk with a mesh.
    [[nodiscard]] bool may_be_seen(ChunkPos pos) const {
        return known_.at(pos).seen_in == searches_;
    }

private:
    friend class PortalSearch;
    struct Known {
        std::shared_ptr<const Portals> portals;
        bool has_rock;
        std::uint64_t seen_in = 0;
    };

    std::unordered_map<ChunkPos, Known, ChunkPosHash> known_;
    std::map<std::int32_t, int> count_by_y_;
    int with_rock_ = 0;
    bool sees_out_ = false;
    std::uint64_t searches_ = 0;
};

}  // namespace karst
