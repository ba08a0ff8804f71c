#pragma once
#include <nlohmann/json_fwd.hpp>
#include <string_view>

#include "core/progress.hpp"
#include "core/warnings.hpp"

namespace karst {

/// Writes a line of results and flushes it. Throws Error if standard output is closed or full.
void print_result(std::string_view line);

/// On standard error. Any thread may call it.
void print_warning(const Warning& warning);

/// On one line, with whatever is not UTF-8, as a file's name may be, replaced.
[[nodiscard]] std::string json_text(const nlohmann::ordered_json& value);

/// Reports on standard error any task that lasts more than a second.
[[nodiscard]] Progress terminal_progress();

}  // namespace karst
