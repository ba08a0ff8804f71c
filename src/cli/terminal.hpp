#pragma once
#include <string_view>

#include "core/progress.hpp"

namespace karst {

/// Writes a line of results and flushes it. Throws Error if standard output is closed or full.
void print_result(std::string_view line);

/// Reports on standard error any task that lasts more than a second.
[[nodiscard]] Progress terminal_progress();

}  // namespace karst
