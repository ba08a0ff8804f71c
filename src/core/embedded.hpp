#pragma once
#include <span>
#include <string_view>

namespace karst {

/// A file compiled into the program by `karst_embed`. The bytes are aligned to 4.
struct EmbeddedFile {
    std::string_view name;
    std::string_view bytes;
};

}  // namespace karst
