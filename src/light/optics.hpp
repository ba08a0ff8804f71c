#pragma once
#include <memory>

#include "core/chunk.hpp"

namespace karst {

/// A bit for each row of a chunk: a word is a layer, and its bits run along z.
using RowSet = std::array<std::uint32_t, chunk_edge>;

/// Levels that a few of a chunk's voxels have, by row.
class Patches {
public:
    struct Patch {
        std::uint32_t voxels;
        std::array<std::uint8_t, 4> levels;
    };

    Patches() = default;
    /// `levels` has those of each entry of the chunk's palette. Voxels with all zeros are left out.
    Patches(const Chunk& chunk, std::span<const std::array<std::uint8_t, 4>> levels);

    [[nodiscard]] bool empty() const { return patches_.empty(); }
    [[nodiscard]] const RowSet& rows() const { return rows_; }
    [[nodiscard]] std::span<const Patch> in_row(int row) const {
        if ((rows_[row / chunk_edge] >> (row % chunk_edge) & 1) == 0) return {};
        return {patches_.data() + starts_[row], patches_.data() + starts_[row + 1]};
    }
    [[nodiscard]] std::size_t bytes() const {
        return patches_.size() * sizeof(Patch) + starts_.size() * sizeof(std::uint16_t);
    }

private:
    RowSet rows_{};
    std::vector<std::uint16_t> starts_;
    std::vector<Patch> patches_;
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

    Patches absorbing, emitting;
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
