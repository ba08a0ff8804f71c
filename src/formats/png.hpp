#pragma once
#include <string>
#include <string_view>

#include "core/checkpoint.hpp"
#include "core/error.hpp"
#include "core/image.hpp"

namespace karst {

[[nodiscard]] bool is_png(std::string_view bytes);

/// Reads any colour type and depth. Throws an InputError at `where` that names `name` if the
/// bytes are no PNG, or if a side exceeds `max_side` pixels.
[[nodiscard]] Image decode_png(std::string_view bytes, int max_side, std::string_view name,
                               const Location& where);

/// It is signed as Karst's. There is a checkpoint after each row.
[[nodiscard]] std::string encode_png(const Image& image, const Unfinished& unfinished = {});
/// Whether a file that starts so is one of those.
[[nodiscard]] bool is_own_png(std::string_view bytes);

}  // namespace karst
