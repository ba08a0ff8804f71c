// The block mesher: a padded cube of bytes in, merged rectangles out.
#pragma once
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include "voxel/face.hpp"

namespace karst {

/// A rectangle of visible faces of one value.
struct Quad {
    std::array<std::uint8_t, 3> voxel;  ///< Its lowest voxel, from 0 within the padding.
    std::uint8_t width, height;         ///< Voxels along `width_axis` and `height_axis`.
    Face face;
    std::uint8_t value;
    std::uint8_t unused;
};
static_assert(sizeof(Quad) == 8);

/// A cube of `edge`³ voxels within one layer of its neighbours. 0 is air; all else is opaque.
/// x varies fastest, then z, then y, and each row takes `pitch` bytes whatever the edge.
struct PaddedVoxels {
    static constexpr int pitch = 64;
    static constexpr int max_edge = pitch - 2;

    /// Coordinates run from -1 to `edge`.
    static constexpr int index(int edge, int x, int y, int z) {
        return ((y + 1) * (edge + 2) + z + 1) * pitch + x + 1;
    }
    static constexpr std::size_t size(int edge) {
        return std::size_t{pitch} * (edge + 2) * (edge + 2);
    }

    std::span<const std::uint8_t> bytes;
    int edge;
    /// So much of it is meshed along each axis. What lies beyond counts as neighbours.
    std::array<int, 3> part{edge, edge, edge};
};

struct GreedyScratch;

/// Owns working memory, so each thread needs its own.
class GreedyMesher {
public:
    GreedyMesher();
    ~GreedyMesher();

    /// Quads that cover each visible face once, in the order of Face, and the same on every
    /// instruction set. They are valid until the next call.
    [[nodiscard]] std::span<const Quad> mesh(const PaddedVoxels& voxels);

private:
    std::unique_ptr<GreedyScratch> scratch_;
};

}  // namespace karst
