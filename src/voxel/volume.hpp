#pragma once
#include <functional>
#include <unordered_map>

#include "voxel/chunk.hpp"

namespace karst {

/// Small numbers in a box whose lowest corner is the origin. Where they are 0, they take no room.
/// Any thread may read one that is no longer changed.
class Volume {
public:
    using Value = std::uint16_t;

    /// All that a voxel holds. Only a model that Karst has written has more than values.
    struct Cell {
        static constexpr Density plain = INT8_MIN;  ///< Whichever suits the material.

        Value value = 0;
        Density density = plain;
        VoxelAttribute attribute;
        friend bool operator==(Cell, Cell) = default;
    };

    explicit Volume(VoxelPos size = {}) : box_{{}, size.moved(-1, -1, -1)} {}

    [[nodiscard]] const VoxelBox& box() const { return box_; }
    [[nodiscard]] VoxelPos size() const { return box_.max.moved(1, 1, 1); }
    /// The chunks that are not all 0, in order. Their materials are the values.
    [[nodiscard]] std::vector<ChunkPos> filled() const;
    /// Null where all is 0.
    [[nodiscard]] const Chunk* find(ChunkPos pos) const {
        const auto found = chunks_.find(pos);
        return found == chunks_.end() ? nullptr : &found->second;
    }
    [[nodiscard]] Value at(VoxelPos p) const {
        const Chunk* chunk = find(chunk_of(p));
        return chunk == nullptr ? 0 : static_cast<Value>(chunk->at(index_in_chunk(p)));
    }
    [[nodiscard]] Cell cell(VoxelPos p) const;
    /// How many voxels have each value below `range`. That for 0 is 0.
    [[nodiscard]] std::vector<std::int64_t> counts(std::size_t range) const;
    /// Whether each of those is above 0. It reads no voxels, and so is far quicker.
    [[nodiscard]] std::vector<bool> present(std::size_t range) const;

    /// Sets each voxel of that chunk, as far as it lies in the box, to `value(VoxelPos)`.
    template <class Get>
    void fill(ChunkPos pos, Get value) {
        ChunkVoxels voxels{};
        box_.clipped(voxels_of(pos)).for_each([&](VoxelPos p) {
            voxels[index_in_chunk(p)] = static_cast<Material>(value(p));
        });
        if (Chunk chunk(voxels); !chunk.is_air()) chunks_.insert_or_assign(pos, std::move(chunk));
    }
    /// The same with whole cells. `cell` may read this volume, which changes only afterwards.
    void fill_cells(ChunkPos pos, const std::function<Cell(VoxelPos)>& cell);
    /// Takes the chunks of another, which are none of its own.
    void merge(Volume other) { chunks_.merge(other.chunks_); }
    /// Values for the whole box.
    template <class Get>
    void fill(Get value) {
        chunks_of(box_).for_each([&](ChunkPos pos) { fill(pos, value); });
    }

private:
    VoxelBox box_;
    std::unordered_map<ChunkPos, Chunk, ChunkPosHash> chunks_;
};

}  // namespace karst
