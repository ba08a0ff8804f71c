#pragma once
#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "voxel/coords.hpp"
#include "voxel/material.hpp"
#include "voxel/rows.hpp"
#include "voxel/stains.hpp"

namespace karst {

/// A chunk unpacked, in the order of `index_in_chunk`.
using ChunkVoxels = std::array<Material, chunk_volume>;

struct Voxel {
    Material material;
    Density density;

    friend bool operator==(Voxel, Voxel) = default;
};

/// Voxels in a row that one edit changed alike.
template <class Value>
struct ChangedRun {
    std::uint16_t first, count;  ///< In the order of `index_in_chunk`.
    Value before, after;
};

/// 32³ voxels as indices of 0, 1, 2, 4, 8 or 16 bits into a palette of the materials present, with
/// densities only if a smooth surface comes near, and any attributes.
/// Immutable, so any thread may read one.
class Chunk {
public:
    explicit Chunk(Material everywhere) : palette_{everywhere} {}
    explicit Chunk(const ChunkVoxels& voxels);
    /// Each voxel is `materials[slot]`. No material is listed twice.
    Chunk(std::span<const std::uint8_t, chunk_volume> slots, std::span<const Material> materials);

    /// Keeps the densities only if some differ from their material's plain one.
    Chunk(Chunk plain, const ChunkDensities& densities, const MaterialTable& materials);

    /// The same voxels, with these attributes in place of its own.
    [[nodiscard]] Chunk with_attributes(AttributeRuns attributes) && {
        attributes_ = std::move(attributes);
        return std::move(*this);
    }

    /// The same voxels and attributes, with these densities whatever the materials.
    [[nodiscard]] Chunk with_densities(const ChunkDensities& densities) && {
        densities_ = std::make_shared<const ChunkDensities>(densities);
        return std::move(*this);
    }
    /// With each run's voxels set to its `after`, in order, and no attributes.
    [[nodiscard]] Chunk with_runs(std::span<const ChangedRun<Voxel>> runs,
                                  const MaterialTable& materials) const;

    [[nodiscard]] std::span<const Material> palette() const { return palette_; }
    [[nodiscard]] bool is_uniform() const { return bits_ == 0; }
    /// Every voxel is the same, in density too, and none is stained.
    [[nodiscard]] bool is_plain() const {
        return is_uniform() && !densities_ && attributes_.empty();
    }
    [[nodiscard]] bool is_air() const { return is_uniform() && palette_[0] == Material::air; }

    /// The place in `palette()` of the voxel at `index`.
    [[nodiscard]] unsigned entry(int index) const {
        if (bits_ == 0) return 0;
        const unsigned bit = static_cast<unsigned>(index) * bits_;
        if (bits_ == 16) return packed_[bit / 8] | unsigned{packed_[bit / 8 + 1]} << 8;
        return packed_[bit / 8] >> (bit % 8) & ((1U << bits_) - 1);
    }
    [[nodiscard]] Material at(int index) const { return palette_[entry(index)]; }

    [[nodiscard]] Density density(int index, const MaterialTable& materials) const {
        return densities_ ? (*densities_)[index] : materials.plain_density(at(index));
    }
    [[nodiscard]] Voxel voxel(int index, const MaterialTable& materials) const {
        return {at(index), density(index, materials)};
    }
    /// Null if every voxel has its material's plain density.
    [[nodiscard]] const ChunkDensities* densities() const { return densities_.get(); }

    [[nodiscard]] const AttributeRuns& attributes() const { return attributes_; }
    [[nodiscard]] Stain stain(int index) const { return attributes_.at(index).stain(); }

    /// The voxels whose material passes `test`.
    template <class Test>
    [[nodiscard]] RowMask mark(Test test) const {
        std::vector<std::uint8_t> by_entry;
        for (const Material material : palette_) by_entry.push_back(test(material) ? 1 : 0);
        return mark_entries(by_entry);
    }

    void unpack(ChunkVoxels& out) const;
    void unpack(ChunkDensities& out, const MaterialTable& materials) const;
    /// Writes `by_entry[entry(i)]` for every voxel.
    void translate(std::span<const std::uint8_t> by_entry,
                   std::span<std::uint8_t, chunk_volume> out) const;

    /// Heap and object, for budgets.
    [[nodiscard]] std::size_t bytes() const {
        return sizeof(Chunk) + palette_.capacity() * sizeof(Material) + packed_.capacity() +
               (densities_ ? sizeof(ChunkDensities) : 0) + attributes_.runs().size_bytes();
    }

private:
    /// Changes the packed bits where they lie. It fails, and spoils this, if the palette has to
    /// change or the densities may have to come or go.
    bool patch(std::span<const ChangedRun<Voxel>> runs, const MaterialTable& materials);
    [[nodiscard]] RowMask mark_entries(std::span<const std::uint8_t> by_entry) const;
    template <class Value, class ToMaterial>
    void pack(const Value* values, std::size_t range, ToMaterial to_material);
    template <class Value>
    void expand(std::span<const Value> by_entry, Value* out) const;

    std::vector<Material> palette_;
    std::vector<std::uint8_t> packed_;  ///< The first voxel is in the lowest bits.
    std::shared_ptr<const ChunkDensities> densities_;
    AttributeRuns attributes_;
    unsigned bits_ = 0;
};

using ChunkRef = std::shared_ptr<const Chunk>;

}  // namespace karst
