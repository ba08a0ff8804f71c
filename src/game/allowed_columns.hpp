#pragma once
#include "field/evaluator.hpp"
#include "recipe/recipe.hpp"

namespace karst {

/// The columns in which a recipe's condition for the spawn holds, at their middles. With no such
/// condition that is all of them. Owns working memory.
class AllowedColumns {
public:
    /// Metres from x = z = 0 that `nearest` searches, along each axis.
    static constexpr int reach = 1 << 14;

    /// `tape` must outlive this.
    AllowedColumns(const Tape& tape, std::optional<NodeId> where)
        : evaluator_(tape), where_(where) {}

    [[nodiscard]] bool holds(VoxelPos column);
    /// An allowed column from each of up to `count` chunks, nearest to x = z = 0 first. Bounds lead
    /// the search, so it finds even a single column, unless they are too loose to rule much out.
    [[nodiscard]] std::vector<VoxelPos> nearest(std::size_t count);

private:
    /// A bit for each column of that chunk's footprint.
    const std::array<std::uint32_t, chunk_edge>& rows_of(ChunkPos pos);

    Evaluator evaluator_;
    std::optional<NodeId> where_;
    std::optional<ChunkPos> tested_;
    std::array<std::uint32_t, chunk_edge> rows_{};
};

}  // namespace karst
