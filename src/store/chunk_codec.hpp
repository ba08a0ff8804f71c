// A world file's blobs: a chunk, with its materials by name, and the clock. docs/world-format.md
// gives the layouts.
#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "store/world_file.hpp"

namespace karst {

[[nodiscard]] std::string encode_chunk(const Chunk& chunk, const MaterialTable& materials);

/// Nothing if the bytes are malformed or name a material that the table lacks.
[[nodiscard]] std::optional<Chunk> decode_chunk(std::string_view bytes,
                                                const MaterialTable& materials);

[[nodiscard]] std::string encode_clock(const WorldClock& clock);
/// Unset if the bytes are not a clock's.
[[nodiscard]] std::optional<WorldClock> decode_clock(std::string_view bytes);

}  // namespace karst
