#pragma once
#include <memory>

#include "voxel/chunk.hpp"

namespace karst {

/// Levels that a few of a chunk's voxels have, by row.
class SparseLevels {
public:
    struct Group {
        std::uint32_t voxels;
        std::array<std::uint8_t, 4> levels;
    };

    SparseLevels() = default;
    /// Of the `marked` voxels. `levels` has those of each entry of the chunk's palette.
    SparseLevels(const Chunk& chunk, const RowMask& marked,
                 std::span<const std::array<std::uint8_t, 4>> levels);

    [[nodiscard]] const RowSet& rows() const { return rows_; }
    [[nodiscard]] std::span<const Group> in_row(int row) const {
        const std::uint32_t layer = rows_[row / chunk_edge], bit = 1U << (row % chunk_edge);
        if ((layer & bit) == 0) return {};
        const int rank = rows_below_[row / chunk_edge] + std::popcount(layer & (bit - 1));
        return {groups_.data() + starts_[rank], groups_.data() + starts_[rank + 1]};
    }
    [[nodiscard]] std::size_t bytes() const {
        return groups_.size() * sizeof(Group) + starts_.size() * sizeof(std::uint16_t);
    }

private:
    RowSet rows_{};
    std::array<std::uint16_t, chunk_edge> rows_below_{};  ///< How many of those, for each layer.
    std::vector<std::uint16_t> starts_;                   ///< For each of those rows, and one more.
    std::vector<Group> groups_;
};

/// What a chunk's voxels do to light. Immutable.
class Optics {
public:
    Optics(const Chunk& chunk, const MaterialTable& materials);

    /// The voxels that are not opaque.
    [[nodiscard]] const RowMask& open() const { return *open_; }
    [[nodiscard]] std::size_t bytes() const {
        return sizeof(Optics) + (own_ ? sizeof(RowMask) : 0) + absorbing.bytes() + emitting.bytes();
    }

    SparseLevels absorbing, emitting;
    RowSet open_rows{};
    std::array<RowSet, 2> open_ends{};  ///< The rows that are open at x = 0, and at x = 31.

private:
    std::unique_ptr<const RowMask> own_;  ///< Null if all the voxels are alike in that.
    const RowMask* open_;
};

/// The voxels of a chunk that the sky shines straight into. Immutable.
struct Sunlit {
    /// `tops` has the highest y that shades each column, x fastest.
    static std::shared_ptr<const Sunlit> make(std::span<const std::int32_t, chunk_area> tops,
                                              std::int32_t chunk_y);
    /// For a chunk that is all in the sun, or all in the shade.
    static const std::shared_ptr<const Sunlit>& everywhere(bool lit);

    alignas(
        32) std::array<std::uint8_t, chunk_area> from;  ///< Each column's lowest such layer, or 32.
    int lowest, highest;                                ///< Of those.
};

}  // namespace karst
