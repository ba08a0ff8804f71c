#pragma once
#include <functional>
#include <string_view>

namespace karst {

/// Told now and then, from any thread, what part (0 to 1) of a long task is done.
using Progress = std::function<void(std::string_view task, double done)>;

inline void no_progress(std::string_view /*task*/, double /*done*/) {}

}  // namespace karst
