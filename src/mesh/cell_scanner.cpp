// Word operations list the cells that the surface crosses, and all else runs down lists, with
// hardly a branch that depends on the samples.
#include "mesh/cell_scanner.hpp"

#include <bit>

#include "mesh/cube_table.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/cell_scanner.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace karst::HWY_NAMESPACE {

using Cell = CellScanner::Cell;

/// For each axis and each case of a cell, whether the cell's own edge is crossed.
constexpr auto crosses = [] {
    std::array<std::array<std::uint8_t, 256>, 3> table{};
    for (CubeEdge axis = 0; axis < 3; ++axis) {
        for (unsigned corners = 0; corners < 256; ++corners)
            table[axis][corners] = (corners ^ corners >> upper_corner(axis)) & 1;
    }
    return table;
}();

/// Adds a layer's crossed cells to the last list, and to the others those whose own edge along x, y
/// and z is crossed. It has no vectors, and is compiled for each instruction set only for the
/// faster shifts that come with those.
void list_cells(const std::uint64_t* level, const std::uint64_t* above, int points, int rows,
                int words, std::array<Cell*, 4>& ends) {
    const int last = words - 1;
    Cell *along_x = ends[0], *along_y = ends[1], *along_z = ends[2], *whole = ends[3];
    // Each list takes a cell, and moves on only if it belongs there.
    const auto add = [&](std::uint64_t place, std::uint64_t corners,
                         std::uint64_t is_whole) HWY_ATTR {
        *whole = *along_x = *along_y = *along_z = {place + (corners << (2 * Cell::field_bits))};
        whole += is_whole;
        along_x += crosses[0][corners];
        along_y += crosses[1][corners];
        along_z += crosses[2][corners];
    };
    for (int z = 0; z < rows; ++z, level += words, above += words) {
        const int beyond = z + 1 < rows ? words : 0;
        const std::array near = {level, level + beyond, above, above + beyond};
        const std::uint64_t any = near[0][last] | near[1][last] | near[2][last] | near[3][last];
        if (any < 2 && any == (near[0][last] & near[1][last] & near[2][last] & near[3][last]))
            continue;
        for (int word = 0; word < last; ++word) {
            const std::uint64_t a = near[0][word], b = near[1][word], c = near[2][word],
                                d = near[3][word];

            const std::uint64_t some = a | b | c | d, all = a & b & c & d;
            const std::uint64_t used = ~std::uint64_t{0} >> std::max(64 * word + 64 - points, 0);
            // Those on the far sides are only there for their own edges.
            const std::uint64_t wholes = beyond == 0 ? 0 : word + 1 < last ? used : used >> 1;
            const std::uint64_t place = static_cast<std::uint64_t>(word) * 64 |
                                        static_cast<std::uint64_t>(z) << Cell::field_bits;
            for (std::uint64_t crossed =
                     (some | some >> 1) & ~(all & all >> 1) & used & ~std::uint64_t{0} >> 1;
                 crossed != 0; crossed &= crossed - 1) {
                const auto bit = static_cast<std::uint64_t>(std::countr_zero(crossed));
                const std::uint64_t corners =
                    (a >> bit & 3) +
                    4 * ((b >> bit & 3) + 4 * ((c >> bit & 3) + 4 * (d >> bit & 3)));
                add(place + bit, corners, wholes >> bit & 1);
            }
            // Four corners of the word's last cell lie in the next word.
            const auto pair = [&](int row) {
                return near[row][word] >> 63 | (near[row][word + 1] & 1) << 1;
            };
            if (used >> 63 == 0) break;
            const std::uint64_t corners = pair(0) + 4 * (pair(1) + 4 * (pair(2) + 4 * pair(3)));
            add(place + 63, corners, wholes >> 63 & (corners - 1 < 254 ? 1 : 0));
        }
    }
    ends = {along_x, along_y, along_z, whole};
}

}  // namespace karst::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karst {

HWY_EXPORT(list_cells);

void CellScanner::start(glm::ivec3 points, bool is_mirrored) {
    const bool has_table =
        points.x == points_.x && points.z == points_.z && is_mirrored == is_mirrored_;
    const std::size_t layer = static_cast<std::size_t>(points.x) * points.z;
    words_ = (points.x + 63) / 64 + 1;
    inside_.resize(std::size_t{2} * points.z * words_);
    triangles_.resize(512);
    (void)ids_.room(layer * 6);
    for (PlainVector<Cell>& list : cells_) (void)list.room(layer + 1);
    for (PlainVector<Cell>& list : edges_) (void)list.room(layer + overrun);
    points_ = points;
    is_mirrored_ = is_mirrored;
    vertex_count_ = 0;
    indices_.clear();
    for (int parity = 0; parity < 2 && !has_table; ++parity) {
        std::array<std::int32_t, 24> to_edge{};
        for (CubeEdge edge = 0; edge < 24; ++edge) {
            const auto offset = [&](int axis) { return corner_offset(lower_corner(edge), axis); };
            to_edge[edge] = (offset(2) * points.x + offset(0)) * 6 +
                            ((parity + offset(1)) & 1) * 3 + edge_axis(edge);
        }
        Triangles* out = &triangles_[std::size_t{256} * parity];
        for (const CubeCase& shape : cube_table()) {
            for (int i = 0; i < 15; ++i)
                out->offsets[i] = to_edge[shape.edges[is_mirrored ? i + 2 - i % 3 * 2 : i]];
            out++->count = shape.count;
        }
    }
}

void CellScanner::scan(int y) {
    std::array ends = {edges_[0].room(0), edges_[1].room(0), edges_[2].room(0),
                       cells_[y & 1].room(0)};
    HWY_DYNAMIC_DISPATCH(list_cells)
    (row(y, 0), row(std::min(y + 1, points_.y - 1), 0), points_.x, points_.z, words_, ends);
    cell_counts_[y & 1] = static_cast<std::size_t>(ends[3] - cells_[y & 1].room(0));

    const std::size_t points = points_.x;
    for (int axis = 0; axis < 3; ++axis) {
        edge_counts_[axis] = static_cast<std::size_t>(ends[axis] - edges_[axis].room(0));
        if (edge_counts_[axis] > 0) std::fill_n(ends[axis], overrun, ends[axis][-1]);
        std::uint32_t *ids = ids_.room(0) + (y & 1) * 3 + axis, id = vertex_count_;
        for (const Cell edge : edges(axis)) ids[(edge.z() * points + edge.x()) * 6] = id++;
        vertex_count_ = id;
    }
    if (y > 0) add_triangles(y - 1);
}

void CellScanner::add_triangles(int y) {
    const std::size_t points = points_.x;
    const Triangles* table = &triangles_[std::size_t{256} * (y & 1)];
    const std::uint32_t* const all_ids = ids_.room(0);
    std::uint32_t *const first = indices_.room(15 * cell_counts_[y & 1]), *out = first;
    for (const Cell cell : std::span(cells_[y & 1].room(0), cell_counts_[y & 1])) {
        const auto& [offsets, count] = table[cell.inside()];
        const std::uint32_t* ids = all_ids + (cell.z() * points + cell.x()) * 6;
        // Three triangles are written whatever the count, as a branch on it would mispredict.
        for (int i = 0; i < 9; ++i) out[i] = ids[offsets[i]];
        if (count > 9) {
            for (int i = 9; i < 15; ++i) out[i] = ids[offsets[i]];
        }
        out += count;
    }
    indices_.advance(static_cast<std::size_t>(out - first));
}

}  // namespace karst
#endif
