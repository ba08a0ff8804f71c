#include "exchange/cells/cell_grid.hpp"

#include <bit>
#include <utility>

namespace karst {
namespace {

/// For each pattern of solid cells round a corner, the one to fill, or -1. Bits 0, 1 and 2 of a
/// cell's number are its z, y and x.
constexpr auto cell_to_fill = [] {
    std::array<std::int8_t, 256> table{};
    for (unsigned solid = 0; solid < 256; ++solid) {
        const auto is_solid = [&](unsigned cell) { return (solid >> cell & 1) != 0; };
        int found = -1;
        // From the upper cells to the lower, so that what is added rests on something.
        for (const unsigned open : {7U, 6U, 3U, 2U, 5U, 4U, 1U, 0U}) {
            if (is_solid(open)) continue;
            bool joins = std::popcount(solid) == 6 && !is_solid(open ^ 7);
            for (const unsigned a : {1U, 2U, 4U}) {
                const unsigned b = a == 4 ? 1 : 2 * a;
                joins = joins ||
                        (is_solid(open ^ a) && is_solid(open ^ b) && !is_solid(open ^ a ^ b)) ||
                        (std::popcount(solid) == 2 && is_solid(open ^ a) && is_solid(open ^ a ^ 7));
            }
            if (joins) found = static_cast<int>(open);
        }
        table[solid] = static_cast<std::int8_t>(found);
    }
    return table;
}();

}  // namespace

std::int64_t make_well_composed(CellGrid& grid) {
    std::array<int, 8> offsets{};
    for (int i = 0; i < 8; ++i)
        offsets[i] = (i >> 2) + (i >> 1 & 1) * grid.steps[1] + (i & 1) * grid.steps[2];
    const auto half_at = [&](int index) {
        unsigned solid = 0;
        for (int i = 0; i < 4; ++i) solid |= (grid.is_solid(index + offsets[i]) ? 1U : 0U) << i;
        return solid;
    };
    // A corner goes by the lowest of its cells. None that needs filling lies outside the box.
    std::vector<int> corners;
    VoxelBox{{-1, -1, -1}, {-1, grid.box.max.y, grid.box.max.z}}.for_each([&](VoxelPos row) {
        const int first = grid.index_of(row);
        unsigned solid = half_at(first) << 4;
        for (int index = first; index <= first + grid.box.max.x + 1; ++index) {
            solid = solid >> 4 | half_at(index + 1) << 4;
            if (cell_to_fill[solid] >= 0) corners.push_back(index);
        }
    });
    std::int64_t filled = 0;
    while (!corners.empty()) {
        const int corner = corners.back();
        corners.pop_back();
        const unsigned solid = half_at(corner) | half_at(corner + 1) << 4;
        if (cell_to_fill[solid] < 0) continue;
        const int index = corner + offsets[cell_to_fill[solid]];
        grid.depths[index] = 1;
        grid.paints[index] = grid.paints[corner + offsets[std::countr_zero(solid)]];
        ++filled;
        for (const int offset : offsets) corners.push_back(index - offset);
    }
    return filled;
}

std::int64_t keep_thin_parts(CellGrid& grid, const VoxelBox& cells) {
    if (!grid.has_fractions) return 0;
    const Density sheet = std::max(density_at_depth(0.9 / grid.cell - 0.5),
                                   static_cast<Density>(2 - density_steps / 2));
    const auto holds_sheet = [&](VoxelPos p) {
        return !grid.is_solid(p) && grid.depths[grid.index_of(p)] >= sheet;
    };
    // One beside a solid cell is just the skin of that, unless a wall leads on from it.
    std::vector<VoxelPos> apart;
    cells.for_each([&](VoxelPos p) {
        if (holds_sheet(p) &&
            !VoxelBox{p, p}.grown(1).any_of([&](VoxelPos q) { return grid.is_solid(q); }))
            apart.push_back(p);
    });
    std::int64_t filled = 0;
    for (const VoxelPos p : apart) {
        VoxelBox{p, p}.grown(1).clipped(cells).for_each([&](VoxelPos q) {
            if (!holds_sheet(q)) return;
            grid.depths[grid.index_of(q)] = 1;
            ++filled;
        });
    }
    return filled;
}

CellFlood::CellFlood(const CellGrid& grid, bool of_solid)
    : grid_(grid), of_solid_(of_solid), is_seen_(grid.depths.size(), 1) {
    VoxelBox{{}, {0, grid.box.max.y, grid.box.max.z}}.for_each(
        [&](VoxelPos row) { std::fill_n(&is_seen_[grid.index_of(row)], grid.box.size(0), 0); });
}

void CellFlood::spread(int from, const std::function<void(int, int)>& visit) {
    for (waiting_ = {from}; !waiting_.empty();) {
        int first = waiting_.back(), end = first + 1;
        waiting_.pop_back();
        if (!is_fresh(first)) continue;
        while (is_fresh(first - 1)) --first;
        while (is_fresh(end)) ++end;
        std::fill(&is_seen_[first], &is_seen_[end], 1);
        for (const int step : {-grid_.steps[1], grid_.steps[1], -grid_.steps[2], grid_.steps[2]}) {
            bool was_fresh = false;
            for (int next = first + step; next < end + step; ++next) {
                if (!std::exchange(was_fresh, is_fresh(next)) && was_fresh)
                    waiting_.push_back(next);
            }
        }
        if (visit) visit(first, end);
    }
}

}  // namespace karst
