// Reading voxels, wherever they come from.
#pragma once
#include <unordered_map>
#include <unordered_set>

#include "voxel/chunk.hpp"

namespace karst {

using ChunkMap = std::unordered_map<ChunkPos, ChunkRef, ChunkPosHash>;
using ChunkSet = std::unordered_set<ChunkPos, ChunkPosHash>;

/// An endless volume of voxels. Physics and other readers take this, and not a whole world.
class ChunkSource {
public:
    [[nodiscard]] virtual const MaterialTable& materials() const = 0;
    /// Never null.
    [[nodiscard]] virtual ChunkRef chunk(ChunkPos pos) const = 0;

    [[nodiscard]] Material at(VoxelPos p) const {
        return chunk(chunk_of(p))->at(index_in_chunk(p));
    }
    [[nodiscard]] Stain stain_at(VoxelPos p) const {
        return chunk(chunk_of(p))->stain(index_in_chunk(p));
    }

protected:
    ~ChunkSource() = default;
};

/// That of the overlay if it has one, and else the source's.
[[nodiscard]] inline ChunkRef chunk_in(const ChunkMap& overlay, const ChunkSource& source,
                                       ChunkPos pos) {
    const auto found = overlay.find(pos);
    return found != overlay.end() ? found->second : source.chunk(pos);
}

/// A cursor that caches the last few chunks, for voxels that lie close together. It does not see
/// later edits.
class VoxelReader {
public:
    /// The chunks of `overlay`, which must outlive this, take the place of the source's.
    explicit VoxelReader(const ChunkSource& source, const ChunkMap* overlay = nullptr)
        : source_(source), materials_(source.materials()), overlay_(overlay) {}

    Material at(VoxelPos p) { return holder(p).at(index_in_chunk(p)); }
    Voxel voxel(VoxelPos p) { return holder(p).voxel(index_in_chunk(p), materials_); }
    VoxelAttribute attribute(VoxelPos p) { return holder(p).attributes().at(index_in_chunk(p)); }
    Stain stain(VoxelPos p) { return attribute(p).stain(); }
    bool is_full(VoxelPos p) { return materials_.is_full(at(p)); }

private:
    const Chunk& holder(VoxelPos p) {
        const ChunkPos pos = chunk_of(p);
        auto& [held_pos, held] = held_[(pos.x & 1) + (pos.y & 1) * 2 + (pos.z & 1) * 4];
        if (!held || held_pos != pos) {
            held = overlay_ != nullptr ? chunk_in(*overlay_, source_, pos) : source_.chunk(pos);
            held_pos = pos;
        }
        return *held;
    }

    const ChunkSource& source_;
    const MaterialTable& materials_;
    const ChunkMap* overlay_;
    std::array<std::pair<ChunkPos, ChunkRef>, 8>
        held_;  ///< The chunks round any one corner fit together.
};

}  // namespace karst
