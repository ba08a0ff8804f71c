#pragma once
#include <memory>
#include <unordered_map>

#include "lod/lod_mesh.hpp"
#include "world/world.hpp"

namespace karst {

/// What players have done to a chunk, as far as it shows from afar. Immutable.
class EditSummary {
public:
    EditSummary(const Chunk& untouched, const Chunk& edited, const MaterialTable& materials);

    /// Whether ground or liquid has been taken from the voxel.
    [[nodiscard]] bool is_dug(VoxelPos p) const {
        const int index = index_in_chunk(p);
        return dug_ && ((*dug_)[index / chunk_edge] >> (index % chunk_edge) & 1) != 0;
    }
    [[nodiscard]] bool has_dug() const { return dug_ != nullptr; }
    /// What has been built or stained, in as few boxes as the LOD node's level can afford.
    void add_boxes(ChunkPos pos, LodNode lod_node, std::vector<LodBox>& boxes) const;

private:
    struct Block {
        std::array<std::uint8_t, 3> min, end;
        Color color;  ///< Alpha is a LodBox::Kind.
    };

    /// Merges cells of one colour, `size` voxels a side.
    static std::vector<Block> merge(std::vector<std::uint32_t> cells, int size);

    std::unique_ptr<const RowMask> dug_;
    std::vector<std::vector<Block>> versions_;  ///< Ever coarser.
};

using EditSummaryMap =
    std::unordered_map<ChunkPos, std::shared_ptr<const EditSummary>, ChunkPosHash>;

/// Keeps the EditSummary of each edited chunk that has been asked for. Any thread may call it.
class EditSummaries {
public:
    /// `world` must outlive this.
    explicit EditSummaries(const World& world) : world_(world) {}

    [[nodiscard]] EditSummaryMap within(const ChunkBox& chunks);
    /// After the chunk has changed.
    void forget(ChunkPos pos);
    void clear();

private:
    const World& world_;
    std::mutex mutex_;
    /// A null Work is being made. Forgetting removes its entry, so that it is not kept.
    std::unordered_map<ChunkPos, std::shared_ptr<std::shared_ptr<const EditSummary>>, ChunkPosHash>
        known_;
};

}  // namespace karst
