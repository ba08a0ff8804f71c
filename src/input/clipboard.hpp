#pragma once
#include <string>

namespace karst {

/// In a browser, which lets no page read the system's unasked, it is the game's own.
[[nodiscard]] std::string clipboard();
void set_clipboard(const std::string& text);

}  // namespace karst
