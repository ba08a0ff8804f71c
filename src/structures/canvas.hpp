#pragma once
#include <algorithm>

#include "voxel/chunk.hpp"

namespace karst {

/// A chunk that is being generated, for structures to be drawn on.
class Canvas {
public:
    /// `box` is the part of the chunk to draw on. A voxel is `palette[slot]`. `densities` is null
    /// where no smooth surface is near.
    Canvas(const VoxelBox& box, std::span<std::uint8_t, chunk_volume> slots,
           std::vector<Material>& palette, ChunkDensities* densities,
           const MaterialTable& materials)
        : box_(box),
          slots_(slots),
          palette_(palette),
          densities_(densities),
          materials_(materials) {}

    [[nodiscard]] const VoxelBox& box() const { return box_; }
    [[nodiscard]] const MaterialTable& materials() const { return materials_; }
    [[nodiscard]] bool is_full(VoxelPos p) const {
        return materials_.is_full(palette_[slots_[index_in_chunk(p)]]);
    }

    /// Only these voxels may change from now on; with null, all may.
    void confine(const RowMask* within) { within_ = within; }
    /// A material that is ready to be drawn many times.
    struct Ink {
        std::uint8_t slot;
        Density density;
    };
    [[nodiscard]] Ink ink_of(Material material) {
        const auto slot = std::ranges::find(palette_, material) - palette_.begin();
        if (slot == std::ssize(palette_)) palette_.push_back(material);
        return {static_cast<std::uint8_t>(slot), materials_.plain_density(material)};
    }
    /// `p` lies in the box.
    void put(VoxelPos p, Ink ink) {
        const auto index = static_cast<unsigned>(index_in_chunk(p));
        if (within_ != nullptr && ((*within_)[index / chunk_edge] >> (index % chunk_edge) & 1) == 0)
            return;
        slots_[index] = ink.slot;
        if (densities_ != nullptr) (*densities_)[index] = ink.density;
    }
    void put(VoxelPos p, Material material) { put(p, ink_of(material)); }

private:
    VoxelBox box_;
    std::span<std::uint8_t, chunk_volume> slots_;
    std::vector<Material>& palette_;
    ChunkDensities* densities_;
    const MaterialTable& materials_;
    const RowMask* within_ = nullptr;
};

}  // namespace karst
