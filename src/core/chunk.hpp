#pragma once
#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/coords.hpp"
#include "core/material.hpp"

namespace karst {

/// A chunk unpacked, in the order of `index_in_chunk`.
using ChunkVoxels = std::array<Material, chunk_volume>;

/// 32³ voxels as indices of 0, 1, 2, 4, 8 or 16 bits into a palette of the materials present.
/// Immutable, so any thread may read one.
class Chunk {
public:
    explicit Chunk(Material everywhere) : palette_{everywhere} {}
    explicit Chunk(const ChunkVoxels& voxels);
    /// Each voxel is `materials[slot]`. No material is listed twice.
    Chunk(std::span<const std::uint8_t, chunk_volume> slots, std::span<const Material> materials);

    [[nodiscard]] std::span<const Material> palette() const { return palette_; }
    [[nodiscard]] bool is_uniform() const { return bits_ == 0; }
    [[nodiscard]] bool is_air() const { return is_uniform() && palette_[0] == Material::air; }

    /// The place in `palette()` of the voxel at `index`.
    [[nodiscard]] unsigned entry(int index) const {
        if (bits_ == 0) return 0;
        const unsigned bit = static_cast<unsigned>(index) * bits_;
        if (bits_ == 16) return packed_[bit / 8] | unsigned{packed_[bit / 8 + 1]} << 8;
        return packed_[bit / 8] >> (bit % 8) & ((1U << bits_) - 1);
    }
    [[nodiscard]] Material at(int index) const { return palette_[entry(index)]; }

    void unpack(ChunkVoxels& out) const;
    /// Writes `by_entry[entry(i)]` for every voxel.
    void translate(std::span<const std::uint8_t> by_entry,
                   std::span<std::uint8_t, chunk_volume> out) const;

    /// Heap and object, for budgets.
    [[nodiscard]] std::size_t bytes() const {
        return sizeof(Chunk) + palette_.capacity() * sizeof(Material) + packed_.capacity();
    }

private:
    template <class Value, class ToMaterial>
    void pack(const Value* values, std::size_t range, ToMaterial to_material);
    template <class Value>
    void expand(std::span<const Value> by_entry, Value* out) const;

    std::vector<Material> palette_;
    std::vector<std::uint8_t> packed_;  ///< The first voxel is in the lowest bits.
    unsigned bits_ = 0;
};

using ChunkRef = std::shared_ptr<const Chunk>;

}  // namespace karst
