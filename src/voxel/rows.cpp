#include "voxel/rows.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "voxel/rows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace karst::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

bool look_up_fields([[maybe_unused]] std::span<const std::uint8_t> packed,
                    [[maybe_unused]] std::span<const std::uint8_t> table,
                    [[maybe_unused]] std::uint8_t* out) {
#if HWY_TARGET == HWY_SCALAR
    return false;
#else
    const hn::ScalableTag<std::uint8_t> d;
    const std::size_t bits = packed.size() * 8 / chunk_volume;
    const auto field = hn::Set(d, bits == 2 ? 3 : 15),
               first_sixteen = hn::LoadDup128(d, table.data());
    for (std::size_t i = 0; i < packed.size(); i += hn::Lanes(d)) {
        const auto bytes = hn::LoadU(d, &packed[i]), low = hn::And(bytes, field),
                   high = hn::And(hn::ShiftRight<4>(bytes), field);
        auto first = hn::TableLookupBytes(first_sixteen, low);
        if (bits == 8) {
            for (std::size_t sixteen = 1; sixteen < table.size() / 16; ++sixteen)
                first = hn::IfThenElse(
                    hn::Eq(high, hn::Set(d, static_cast<std::uint8_t>(sixteen))),
                    hn::TableLookupBytes(hn::LoadDup128(d, &table[16 * sixteen]), low), first);
            hn::StoreU(first, d, out + i);
        } else if (bits == 4) {
            hn::StoreInterleaved2(first, hn::TableLookupBytes(first_sixteen, high), d, out + 2 * i);
        } else {
            hn::StoreInterleaved4(
                first,
                hn::TableLookupBytes(first_sixteen, hn::And(hn::ShiftRight<2>(bytes), field)),
                hn::TableLookupBytes(first_sixteen, high),
                hn::TableLookupBytes(first_sixteen, hn::ShiftRight<6>(bytes)), d, out + 4 * i);
        }
    }
    return true;
#endif
}

#if HWY_TARGET != HWY_SCALAR
/// Joins the indices in each `Word` of bytes into one byte.
template <class Word>
void pack_words(const std::uint8_t* bytes, const std::uint8_t* table, std::uint8_t* out) {
    const hn::ScalableTag<std::uint8_t> d;
    const hn::Repartition<Word, decltype(d)> words;
    const hn::Rebind<std::uint8_t, decltype(words)> joined;
    const auto indices = hn::LoadDup128(d, table);
    for (std::size_t i = 0; i < chunk_volume; i += hn::Lanes(d)) {
        auto word = hn::BitCast(words, hn::TableLookupBytes(indices, hn::LoadU(d, bytes + i)));
        word = hn::Or(word, hn::ShiftRight<8 - 8 / sizeof(Word)>(word));
        if constexpr (sizeof(Word) == 4) word = hn::Or(word, hn::ShiftRight<12>(word));
        hn::StoreU(hn::DemoteTo(joined, hn::And(word, hn::Set(words, 255))), joined,
                   out + i / sizeof(Word));
    }
}
#endif

bool pack_fields([[maybe_unused]] const std::uint8_t* bytes,
                 [[maybe_unused]] const std::uint8_t* table,
                 [[maybe_unused]] std::span<std::uint8_t> packed) {
#if HWY_TARGET == HWY_SCALAR
    return false;
#else
    const std::size_t bits = packed.size() * 8 / chunk_volume;
    if (bits == 4) pack_words<std::int16_t>(bytes, table, packed.data());
    if (bits == 2) pack_words<std::int32_t>(bytes, table, packed.data());
    const hn::ScalableTag<std::uint8_t> d;
    for (std::size_t i = 0; bits == 1 && i < chunk_volume; i += hn::Lanes(d)) {
        const auto index = hn::TableLookupBytes(hn::LoadDup128(d, table), hn::LoadU(d, bytes + i));
        std::array<std::uint8_t, 8> ones;
        hn::StoreMaskBits(d, hn::Eq(index, hn::Set(d, 1)), ones.data());
        std::copy_n(ones.begin(), hn::Lanes(d) / 8, &packed[i / 8]);
    }
    return true;
#endif
}

unsigned find_values(const std::uint8_t* bytes) {
    unsigned found = 0;
#if HWY_TARGET == HWY_SCALAR
    for (std::size_t i = 0; i < chunk_volume; ++i) found |= 1U << bytes[i];
#else
    const hn::ScalableTag<std::uint8_t> d;
    alignas(16) static constexpr std::uint8_t low_bits[16] = {1, 2, 4, 8, 16, 32, 64, 128},
                                              high_bits[16] = {0, 0, 0, 0, 0,  0,  0,  0,
                                                               1, 2, 4, 8, 16, 32, 64, 128};
    auto low = hn::Zero(d), high = low;
    for (std::size_t i = 0; i < chunk_volume; i += hn::Lanes(d)) {
        const auto values = hn::LoadU(d, bytes + i);
        low = hn::Or(low, hn::TableLookupBytes(hn::LoadDup128(d, low_bits), values));
        high = hn::Or(high, hn::TableLookupBytes(hn::LoadDup128(d, high_bits), values));
    }
    for (unsigned value = 0; value < 16; ++value) {
        const auto bit = hn::Set(d, low_bits[value % 8]);
        if (!hn::AllFalse(d, hn::TestBit(value < 8 ? low : high, bit))) found |= 1U << value;
    }
#endif
    return found;
}

void mark_rows(const std::uint8_t* bytes, std::uint8_t flags, RowMask& out) {
    const hn::CappedTag<std::uint8_t, chunk_edge> d;
    for (std::uint32_t& row : out) {
        std::uint64_t zeros = 0;
        for (std::size_t x = 0; x < chunk_edge; x += hn::Lanes(d)) {
            std::uint64_t bits = 0;
            hn::StoreMaskBits(
                d, hn::Eq(hn::And(hn::LoadU(d, bytes + x), hn::Set(d, flags)), hn::Zero(d)),
                reinterpret_cast<std::uint8_t*>(&bits));
            zeros |= bits << x;
        }
        row = ~static_cast<std::uint32_t>(zeros);
        bytes += chunk_edge;
    }
}

RowSet find_rows(const RowMask& mask, std::uint32_t voxels) {
    const hn::ScalableTag<std::uint32_t> d;
    RowSet rows{};
    for (std::size_t row = 0; row < chunk_area; row += hn::Lanes(d)) {
        std::uint64_t bits = 0;
        hn::StoreMaskBits(
            d, hn::Ne(hn::And(hn::LoadU(d, &mask[row]), hn::Set(d, voxels)), hn::Zero(d)),
            reinterpret_cast<std::uint8_t*>(&bits));
        rows[row / chunk_edge] |= static_cast<std::uint32_t>(bits) << (row % chunk_edge);
    }
    return rows;
}

}  // namespace karst::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karst {

HWY_EXPORT(look_up_fields);
HWY_EXPORT(pack_fields);
HWY_EXPORT(find_values);
HWY_EXPORT(mark_rows);
HWY_EXPORT(find_rows);

RowSet rows_with(const RowMask& mask, std::uint32_t voxels) {
    return HWY_DYNAMIC_DISPATCH(find_rows)(mask, voxels);
}

bool look_up_packed(std::span<const std::uint8_t> packed, std::span<const std::uint8_t> table,
                    std::span<std::uint8_t, chunk_volume> out) {
    alignas(16) std::array<std::uint8_t, 256> padded{};
    std::ranges::copy(table, padded.begin());
    return HWY_DYNAMIC_DISPATCH(look_up_fields)(
        packed, std::span(padded).first((table.size() + 15) / 16 * 16), out.data());
}

bool pack_looked_up(std::span<const std::uint8_t, chunk_volume> bytes,
                    const std::array<std::uint8_t, 16>& table, std::span<std::uint8_t> packed) {
    return HWY_DYNAMIC_DISPATCH(pack_fields)(bytes.data(), table.data(), packed);
}

std::uint32_t values_among(std::span<const std::uint8_t, chunk_volume> bytes) {
    return HWY_DYNAMIC_DISPATCH(find_values)(bytes.data());
}

void mark_flagged(std::span<const std::uint8_t, chunk_volume> bytes, std::uint8_t flags,
                  RowMask& out) {
    HWY_DYNAMIC_DISPATCH(mark_rows)(bytes.data(), flags, out);
}

}  // namespace karst
#endif
