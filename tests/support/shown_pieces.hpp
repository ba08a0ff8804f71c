#pragma once
#include <unordered_map>

#include "scene/scene.hpp"

namespace karst {

/// What a renderer would hold after a scene's changes: chunks, as LOD nodes of level 0, and LOD
/// nodes.
class ShownPieces {
public:
    void apply(const std::vector<MeshChange>& changes) {
        for (const MeshChange& change : changes) {
            const LodNode piece{change.level, change.pos};
            change.view.mesh || (change.far && !change.is_under_chunks)
                ? void(pieces_[piece] = change)
                : void(pieces_.erase(piece));
        }
    }

    /// Of the finest piece that holds the place. Coarse ground may lie a few cells from the true
    /// one.
    [[nodiscard]] std::optional<int> level_at(Vec3 ground) const {
        for (int level = 0; level <= LodNode::max_level; ++level) {
            for (const double cells : {0, -3, 3}) {
                const Vec3 position = ground + Vec3(0, cells * LodNode{level}.step(), 0);
                if (pieces_.contains(LodNode::holding(chunk_of(voxel_at(position)), level)))
                    return level;
            }
        }
        return std::nullopt;
    }

    /// The pieces that lie within another.
    [[nodiscard]] int doubles() const {
        int count = 0;
        for (const auto& entry : pieces_) {
            for (int level = entry.first.level + 1; level <= LodNode::max_level; ++level)
                count += pieces_.contains(LodNode::holding(entry.first.first, level)) ? 1 : 0;
        }
        return count;
    }

    [[nodiscard]] const auto& all() const { return pieces_; }

private:
    std::unordered_map<LodNode, MeshChange, LodNodeHash> pieces_;
};

}  // namespace karst
