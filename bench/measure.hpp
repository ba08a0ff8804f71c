#pragma once
#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace karst {

using Json = nlohmann::ordered_json;

struct Timing {
    double cu;  ///< Calibration units: calls of a fixed scalar loop, timed between the work's.
    double seconds;
};

/// The medians for one call of `work`.
[[nodiscard]] Timing measure(const std::function<void()>& work);

/// Only reads the clock, for that many seconds. Returns the longest that the machine kept it from
/// doing so.
[[nodiscard]] double longest_stall_ms(double seconds);

/// `part` runs from 0 for the least to 1 for the greatest.
[[nodiscard]] double percentile(std::vector<double> values, double part);

/// To four significant digits.
[[nodiscard]] double tidy(double value);

/// A result with the median, the p99 and the worst of some times.
[[nodiscard]] Json spread_of(const std::string& name, const std::vector<double>& milliseconds);

void print(const Json& result);

/// From the kernel's account of this process: "VmRSS:" now, or "VmHWM:" at the peak.
[[nodiscard]] double megabytes(std::string_view field);

}  // namespace karst
