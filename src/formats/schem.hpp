// Sponge's schematics, which WorldEdit reads and writes.
#pragma once
#include "formats/model.hpp"
#include "formats/nbt.hpp"

namespace karst {

/// Of one entry in a palette.
struct SchemBlock {
    std::string minecraft;  ///< With its namespace and states.
    MaterialText own;       ///< What Karst reads in its place.
    std::string own_states;
};

/// A file of version 3. `voxels` are places in `palette`: x fastest, then z, then y.
[[nodiscard]] std::string encode_schem(VoxelPos size, std::span<const std::uint16_t> voxels,
                                       std::span<const SchemBlock> palette);

/// MCEdit's older format, from the fields of its root. Its sizes have been checked.
[[nodiscard]] Model read_mcedit(NbtFile& file, VoxelPos size);

}  // namespace karst
