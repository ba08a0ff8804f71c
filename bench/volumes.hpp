#pragma once
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/files.hpp"

namespace karst {

/// Cubes of bytes, one after another: x fastest, then z, then y.
struct Volumes {
    std::string name;
    std::vector<std::uint8_t> bytes;
};

/// The files PREFIX*SUFFIX in `folder`, by name, unpacked from gzip.
[[nodiscard]] std::vector<Volumes> read_volumes(const Path& folder, std::string_view prefix,
                                                std::string_view suffix);

inline constexpr int block_volume_side = 64;

[[nodiscard]] std::vector<Volumes> make_block_volumes();
[[nodiscard]] std::vector<Volumes> make_smooth_volumes();

}  // namespace karst
