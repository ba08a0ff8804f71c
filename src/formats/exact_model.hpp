// What Karst adds to a .vox file that it writes, so that it reads back as it was: every material by
// name, with plants, stains and the surface of smooth rock. docs/export.md has the layout.
#pragma once
#include <functional>

#include "core/checkpoint.hpp"
#include "formats/model.hpp"

namespace karst {

inline constexpr std::string_view exact_model_id = "KRST";
inline constexpr std::uint32_t exact_model_version = 1;

/// The record of one of the model's chunks, or nothing if all its cells are empty.
[[nodiscard]] std::string encode_exact_chunk(ChunkPos pos,
                                             const std::function<Volume::Cell(VoxelPos)>& cell);
/// What follows the records. `used` is by the values of the cells.
[[nodiscard]] std::string encode_exact_materials(const std::map<Volume::Value, MaterialText>& used);

/// A whole model, such as a clipboard, for `read_exact_model`. There is a checkpoint after each
/// chunk.
[[nodiscard]] std::string encode_exact_model(const Model& model, const Unfinished& unfinished = {});

/// Reads on from the model's size.
[[nodiscard]] Model read_exact_model(ByteReader& in);

}  // namespace karst
