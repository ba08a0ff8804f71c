#pragma once
#include <array>
#include <cstdint>
#include <glm/vec3.hpp>
#include <vector>

#include "core/plain_vector.hpp"

namespace karst {

/// The topology of marching cubes, a layer at a time: from which samples are inside, it numbers the
/// edges that the surface crosses and joins those into triangles. Its caller places the vertices.
/// Owns working memory, so each thread needs its own.
class CellScanner {
public:
    /// Of a layer, by its lowest sample.
    struct Cell {
        static constexpr int field_bits = 28;
        static constexpr std::uint32_t field_mask = (1U << field_bits) - 1;

        /// x and z, and then a bit for each corner that is inside. One word is stored at once.
        std::uint64_t bits;

        [[nodiscard]] int x() const { return static_cast<int>(bits & field_mask); }
        [[nodiscard]] int z() const { return static_cast<int>(bits >> field_bits & field_mask); }
        [[nodiscard]] std::size_t inside() const { return bits >> (2 * field_bits); }
    };
    /// Each list of edges is followed by this many copies of its last, for vectors to overrun.
    static constexpr int overrun = 16;

    /// With that many samples along each axis. `is_mirrored` winds the triangles the other way.
    void start(glm::ivec3 points, bool is_mirrored = false);
    /// Where `mark_row` is to write. Two layers are kept.
    [[nodiscard]] std::uint64_t* row(int y, int z) {
        return &inside_[(static_cast<std::size_t>(y & 1) * points_.z + z) * words_];
    }
    /// Call it for each layer in turn, once that and the one above are marked.
    void scan(int y);

    /// The cells of that layer whose own edge along the axis is crossed. Vertices are numbered in
    /// this order, axis by axis.
    [[nodiscard]] std::span<const Cell> edges(int axis) {
        return {edges_[axis].room(0), edge_counts_[axis]};
    }
    /// Anticlockwise from outside.
    [[nodiscard]] std::span<const std::uint32_t> indices() const { return indices_.items(); }

private:
    /// A CubeCase, with each edge as its offset in `ids_` from the cell's own.
    struct alignas(64) Triangles {
        std::array<std::int32_t, 15> offsets;
        std::int32_t count;
    };

    void add_triangles(int y);

    glm::ivec3 points_{};
    bool is_mirrored_ = false;
    int words_ = 0;                      ///< Of a row.
    std::vector<std::uint64_t> inside_;  ///< A bit for each sample.
    /// The vertex on each edge of two layers. A sample has its three of each, side by side.
    PlainVector<std::uint32_t> ids_;
    std::array<PlainVector<Cell>, 2> cells_;  ///< Those that the surface crosses, in two layers.
    std::array<PlainVector<Cell>, 3> edges_;
    std::array<std::size_t, 2> cell_counts_{};
    std::array<std::size_t, 3> edge_counts_{};
    std::vector<Triangles> triangles_;  ///< For each case, in an even layer and then in an odd.
    std::uint32_t vertex_count_ = 0;
    PlainVector<std::uint32_t> indices_;
};

/// Gives a row of CellScanner a bit for each of `points` samples. `mark_vector(x)` returns the bits
/// of `Lanes` samples from there, and `mark_one(x)` that of one. The row's last word is 1 if its
/// last sample is inside, plus 2 unless they are all alike.
template <int Lanes, class MarkVector, class MarkOne>
[[gnu::always_inline]] inline void mark_row(int points, std::uint64_t* out, MarkVector mark_vector,
                                            MarkOne mark_one) {
    std::uint64_t any = 0, lacking = 0, word = 0;
    for (int first = 0; first < points; first += 64) {
        word = 0;
        if (const int count = points - first; count >= 64) {
#pragma GCC unroll 8
            for (int x = 0; x < 64; x += Lanes) word |= mark_vector(first + x) << x;
        } else {
            int x = 0;
            for (; x + Lanes <= count; x += Lanes) word |= mark_vector(first + x) << x;
            for (; x < count; ++x) word |= std::uint64_t{mark_one(first + x)} << x;
            // What lies past the end is as the last sample.
            word = static_cast<std::uint64_t>(static_cast<std::int64_t>(word << (64 - count)) >>
                                              (64 - count));
        }
        *out++ = word;
        any |= word;
        lacking |= ~word;
    }
    *out = word >> 63 | (any != 0 && lacking != 0 ? 2U : 0U);
}

}  // namespace karst
