#include "voxel/chunk.hpp"

#include <algorithm>
#include <bit>
#include <bitset>
#include <cstring>
#include <optional>

namespace karst {
namespace {

/// Whether the row of a chunk that starts at `row` holds one value. Most rows do.
template <class Value>
bool is_even_row(const Value* row) {
    std::array<std::uint64_t, chunk_edge * sizeof(Value) / 8> words;
    std::memcpy(words.data(), row, sizeof words);
    std::uint64_t differs = words[0] ^ std::rotl(words[0], 8 * sizeof(Value));
    for (const std::uint64_t word : words) differs |= word ^ words[0];
    return differs == 0;
}

template <unsigned Bits, class Value>
void pack_bits(const Value* values, const std::uint16_t* entries, std::uint8_t* out) {
    constexpr int per_byte = 8 / Bits, row_bytes = chunk_edge / per_byte;
    for (const Value* row = values; row != values + chunk_volume; row += chunk_edge) {
        if (is_even_row(row)) {
            const int repeated =
                entries[static_cast<std::size_t>(*row)] * (255 / ((1 << Bits) - 1));
            std::memset(out, repeated, row_bytes);
        } else {
            for (int i = 0; i < row_bytes; ++i) {
                unsigned byte = 0;
                for (int k = 0; k < per_byte; ++k) {
                    byte |= unsigned{entries[static_cast<std::size_t>(row[i * per_byte + k])]}
                            << (k * Bits);
                }
                out[i] = static_cast<std::uint8_t>(byte);
            }
        }
        out += row_bytes;
    }
}

/// Looks up a whole packed byte at a time.
template <unsigned Bits, class Value>
void expand_bits(const std::uint8_t* packed, std::span<const Value> by_entry, Value* out) {
    constexpr std::size_t per_byte = 8 / Bits;
    std::array<std::array<Value, per_byte>, 256> table{};
    for (std::size_t byte = 0; byte < table.size(); ++byte) {
        for (std::size_t k = 0; k < per_byte; ++k) {
            const std::size_t entry = byte >> (k * Bits) & ((1U << Bits) - 1);
            if (entry < by_entry.size()) table[byte][k] = by_entry[entry];
        }
    }
    for (std::size_t i = 0; i < chunk_volume / per_byte; ++i) {
        std::memcpy(out + i * per_byte, table[packed[i]].data(), sizeof table[0]);
    }
}

}  // namespace

template <class Value, class ToMaterial>
void Chunk::pack(const Value* values, std::size_t range, ToMaterial to_material) {
    std::vector<std::uint16_t> entries(range);
    // Vectors can look up bytes in a table of 16.
    std::optional<std::span<const std::uint8_t, chunk_volume>> small;
    if constexpr (sizeof(Value) == 1) {
        if (range <= 16) small.emplace(values, chunk_volume);
    }
    if (small) for_each_bit(values_among(*small), [&](int value) { entries[value] = 1; });
    for (const Value* row = values; !small && row != values + chunk_volume; row += chunk_edge) {
        const int count = is_even_row(row) ? 1 : chunk_edge;
        for (int x = 0; x < count; ++x) entries[static_cast<std::size_t>(row[x])] = 1;
    }
    for (std::size_t value = 0; value < range; ++value) {
        if (entries[value] == 0) continue;
        entries[value] = static_cast<std::uint16_t>(palette_.size());
        palette_.push_back(to_material(value));
    }
    if (palette_.size() == 1) return;

    bits_ = std::bit_ceil(static_cast<unsigned>(std::bit_width(palette_.size() - 1)));
    packed_.resize(std::size_t{chunk_volume} * bits_ / 8);
    if (small) {
        std::array<std::uint8_t, 16> table{};
        for (std::size_t value = 0; value < range; ++value)
            table[value] = static_cast<std::uint8_t>(entries[value]);
        if (pack_looked_up(*small, table, packed_)) return;
    }
    switch (bits_) {
        case 1: return pack_bits<1>(values, entries.data(), packed_.data());
        case 2: return pack_bits<2>(values, entries.data(), packed_.data());
        case 4: return pack_bits<4>(values, entries.data(), packed_.data());
        case 8: return pack_bits<8>(values, entries.data(), packed_.data());
        default:
            for (std::size_t i = 0; i < chunk_volume; ++i) {
                const std::uint16_t entry = entries[static_cast<std::size_t>(values[i])];
                packed_[2 * i] = static_cast<std::uint8_t>(entry);
                packed_[2 * i + 1] = static_cast<std::uint8_t>(entry >> 8);
            }
    }
}

template <class Value>
void Chunk::expand(std::span<const Value> by_entry, Value* out) const {
    switch (bits_) {
        case 0: std::fill_n(out, chunk_volume, by_entry[0]); return;
        case 1: return expand_bits<1>(packed_.data(), by_entry, out);
        case 2: return expand_bits<2>(packed_.data(), by_entry, out);
        case 4: return expand_bits<4>(packed_.data(), by_entry, out);
        case 8: return expand_bits<8>(packed_.data(), by_entry, out);
        default:
            for (int i = 0; i < chunk_volume; ++i) out[i] = by_entry[entry(i)];
    }
}

Chunk::Chunk(const ChunkVoxels& voxels) {
    std::uint16_t all_bits = 0;
    for (const Material voxel : voxels) all_bits |= static_cast<std::uint16_t>(voxel);
    pack(voxels.data(), std::size_t{all_bits} + 1,
         [](std::size_t value) { return static_cast<Material>(value); });
}

Chunk::Chunk(std::span<const std::uint8_t, chunk_volume> slots,
             std::span<const Material> materials) {
    pack(slots.data(), materials.size(), [&](std::size_t slot) { return materials[slot]; });
}

void Chunk::unpack(ChunkVoxels& out) const { expand(palette(), out.data()); }

Chunk::Chunk(Chunk plain, const ChunkDensities& densities, const MaterialTable& materials)
    : Chunk(std::move(plain)) {
    ChunkDensities implied;
    unpack(implied, materials);
    if (std::memcmp(implied.data(), densities.data(), sizeof implied) != 0)
        densities_ = std::make_shared<const ChunkDensities>(densities);
}

void Chunk::unpack(ChunkDensities& out, const MaterialTable& materials) const {
    if (densities_) {
        out = *densities_;
        return;
    }
    std::vector<Density> by_entry;
    for (const Material material : palette_) by_entry.push_back(materials.plain_density(material));
    expand<Density>(by_entry, out.data());
}

bool Chunk::patch(std::span<const ChangedRun<Voxel>> runs, const MaterialTable& materials) {
    constexpr std::size_t most_voxels = 2048;
    if (bits_ == 0 || bits_ > 8 || (materials.has_smooth() && !densities_)) return false;
    const auto densities = densities_ ? std::make_shared<ChunkDensities>(*densities_) : nullptr;
    densities_ = densities;
    std::bitset<256> overwritten;
    std::size_t voxels = 0;
    for (const ChangedRun<Voxel>& run : runs) {
        const auto slot = static_cast<unsigned>(std::ranges::find(palette_, run.after.material) -
                                                palette_.begin());
        if (slot == palette_.size() || (voxels += run.count) > most_voxels) return false;
        for (int i = run.first; i < run.first + run.count; ++i) {
            const unsigned old = entry(i), bit = static_cast<unsigned>(i) * bits_;
            if (old != slot) overwritten.set(old);
            packed_[bit / 8] ^= static_cast<std::uint8_t>((old ^ slot) << (bit % 8));
            if (densities) (*densities)[i] = run.after.density;
        }
    }
    // What is left of a material, or of a surface, is most likely just round the edit.
    bool needs_densities = !densities;
    const int start = runs.front().first;
    for (int step = 0; step < chunk_volume / 8 && (overwritten.any() || !needs_densities); ++step) {
        const int i = (start + (step % 2 == 0 ? step : -step) / 2) & (chunk_volume - 1);
        overwritten.reset(entry(i));
        needs_densities = needs_densities || (*densities)[i] != materials.plain_density(at(i));
    }
    return overwritten.none() && needs_densities;
}

Chunk Chunk::with_runs(std::span<const ChangedRun<Voxel>> runs,
                       const MaterialTable& materials) const {
    if (Chunk patched = Chunk(*this).with_attributes({});
        runs.empty() || patched.patch(runs, materials))
        return patched;
    ChunkVoxels voxels;
    unpack(voxels);
    for (const auto& run : runs) std::fill_n(&voxels[run.first], run.count, run.after.material);
    Chunk edited(voxels);
    if (!materials.has_smooth()) return edited;
    ChunkDensities densities;
    unpack(densities, materials);
    for (const auto& run : runs) std::fill_n(&densities[run.first], run.count, run.after.density);
    return {std::move(edited), densities, materials};
}

void Chunk::translate(std::span<const std::uint8_t> by_entry,
                      std::span<std::uint8_t, chunk_volume> out) const {
    KARST_ASSERT(by_entry.size() == palette_.size());
    if (bits_ < 2 || bits_ > 8 || !look_up_packed(packed_, by_entry, out))
        expand(by_entry, out.data());
}

RowMask Chunk::mark_entries(std::span<const std::uint8_t> by_entry) const {
    RowMask rows;
    if (std::ranges::count(by_entry, by_entry[0]) == std::ssize(by_entry)) {
        rows.fill(by_entry[0] != 0 ? ~0U : 0);
        return rows;
    }
    alignas(64) std::array<std::uint8_t, chunk_volume> bytes;
    translate(by_entry, bytes);
    mark_flagged(bytes, 1, rows);
    return rows;
}

}  // namespace karst
