// Whole chunks as bytes and as bits.
#pragma once
#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "voxel/coords.hpp"

namespace karst {

/// A bit for each voxel of a chunk. A word is a row along x; then comes z, then y.
using RowMask = std::array<std::uint32_t, chunk_area>;

/// A bit for each row of a chunk: a word is a layer, and its bits run along z.
using RowSet = std::array<std::uint32_t, chunk_edge>;

/// The rows that have any of `voxels` marked.
[[nodiscard]] RowSet rows_with(const RowMask& mask, std::uint32_t voxels);

/// Calls `visit` with the place of each set bit, lowest first.
template <class Word, class Visit>
void for_each_bit(Word bits, Visit visit) {
    for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

/// Bits `first` to `last`, both included; none if `first` is the greater.
constexpr std::uint32_t bits_between(int first, int last) {
    return first > last ? 0 : ~0U << first & ~0U >> (31 - last);
}

/// Writes `table[index]` for each index of 2, 4 or 8 bits in `packed`. Does nothing and returns
/// false on a CPU with no vectors.
[[nodiscard]] bool look_up_packed(std::span<const std::uint8_t> packed,
                                  std::span<const std::uint8_t> table,
                                  std::span<std::uint8_t, chunk_volume> out);

/// The reverse, for indices of 1, 2 or 4 bits, from bytes below 16.
[[nodiscard]] bool pack_looked_up(std::span<const std::uint8_t, chunk_volume> bytes,
                                  const std::array<std::uint8_t, 16>& table,
                                  std::span<std::uint8_t> packed);
/// A bit for each value among the bytes, which are below 16.
[[nodiscard]] std::uint32_t values_among(std::span<const std::uint8_t, chunk_volume> bytes);

/// Marks the bytes that have any of `flags`.
void mark_flagged(std::span<const std::uint8_t, chunk_volume> bytes, std::uint8_t flags,
                  RowMask& out);

}  // namespace karst
