#include "game/allowed_columns.hpp"

#include <queue>
#include <utility>

namespace karst {

const std::array<std::uint32_t, chunk_edge>& AllowedColumns::rows_of(ChunkPos pos) {
    pos.y = 0;
    if (tested_ == pos) return rows_;
    tested_.reset();  // In case of a checkpoint.
    evaluator_.set_tile(origin_of(pos).x, origin_of(pos).z);
    const Coverage coverage = where_ ? evaluator_.test(*where_, 0, rows_) : Coverage::all;
    if (coverage != Coverage::some) rows_.fill(coverage == Coverage::all ? ~0U : 0U);
    tested_ = pos;
    return rows_;
}

bool AllowedColumns::holds(VoxelPos column) {
    return (rows_of(chunk_of(column))[column.z & (chunk_edge - 1)] >>
                (column.x & (chunk_edge - 1)) &
            1U) != 0;
}

std::vector<VoxelPos> AllowedColumns::nearest(std::size_t count) {
    constexpr int most_tiles = 16384;
    using Square = std::tuple<std::int64_t, std::int32_t, std::int32_t,
                              std::int32_t>;  // Distance², x, z and side.
    std::priority_queue<Square, std::vector<Square>, std::greater<>> squares;
    squares.emplace(0, -reach, -reach, 2 * reach);
    std::vector<VoxelPos> found;
    for (int tiles = 0; !squares.empty() && found.size() < count && tiles < most_tiles;) {
        const auto [distance, x, z, side] = squares.top();
        squares.pop();
        const VoxelBox box{{x, 0, z}, {x + side - 1, 0, z + side - 1}};
        if (where_ && evaluator_.bounds(*where_, box).high <= 0) continue;
        if (side == chunk_edge) {
            ++tiles;
            const auto& rows = rows_of(chunk_of(box.min));
            const auto row =
                std::ranges::find_if(rows, [](std::uint32_t bits) { return bits != 0; });
            if (row != rows.end())
                found.push_back(
                    box.min.moved(std::countr_zero(*row), 0, static_cast<int>(row - rows.begin())));
            continue;
        }
        const std::int32_t half = side / 2;
        const auto gap = [&](std::int32_t low) {
            return std::int64_t{std::clamp(0, low, low + half)};
        };
        for (const std::int32_t west : {x, x + half}) {
            for (const std::int32_t north : {z, z + half})
                squares.emplace(gap(west) * gap(west) + gap(north) * gap(north), west, north, half);
        }
    }
    return found;
}

}  // namespace karst
