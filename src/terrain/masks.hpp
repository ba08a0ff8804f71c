// A chunk's voxels as bits, for the generator.
#pragma once
#include <span>

#include "field/evaluator.hpp"
#include "voxel/rows.hpp"

namespace karst {

inline bool any(std::span<const std::uint32_t> rows) {
    std::uint32_t bits = 0;
    for (const std::uint32_t row : rows) bits |= row;
    return bits != 0;
}

inline void remove(RowMask& from, const RowMask& these) {
    for (std::size_t i = 0; i < from.size(); ++i) from[i] &= ~these[i];
}

inline void add(RowMask& to, const RowMask& these) {
    for (std::size_t i = 0; i < to.size(); ++i) to[i] |= these[i];
}

/// Keeps of `rows` only where `condition` holds, sampling just the layers that have a bit set.
/// Returns whether any is left.
inline bool keep_where(Evaluator& evaluator, NodeId condition, std::int32_t y,
                       std::span<std::uint32_t> rows) {
    while (!rows.empty() && !any(rows.first(chunk_edge))) {
        rows = rows.subspan(chunk_edge);
        ++y;
    }
    while (!rows.empty() && !any(rows.last(chunk_edge)))
        rows = rows.first(rows.size() - chunk_edge);
    if (rows.empty()) return false;
    RowMask holds;
    evaluator.test(condition, y, std::span(holds).first(rows.size()));
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i] &= holds[i];
    return any(rows);
}

}  // namespace karst
