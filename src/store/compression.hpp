// One chunk's bytes as a zstd frame.
#pragma once
#include <string>
#include <string_view>

namespace karst {

[[nodiscard]] std::string compress(std::string_view plain);

/// Empty if it is malformed, or would unpack to more than any chunk needs.
[[nodiscard]] std::string decompress(std::string_view packed);

}  // namespace karst
