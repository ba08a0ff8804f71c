#include "measure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <fstream>

#include "cli/terminal.hpp"
#include "core/stopwatch.hpp"

namespace karst {
namespace {

/// One calibration unit: four xorshift streams, each feeding a lookup in a 16 KiB table. The empty
/// asm keeps it scalar and alive. Every figure in CU is relative to this, so it must not change.
__attribute__((noinline)) std::uint64_t calibration_loop() {
    std::uint32_t table[4096];
    for (std::uint32_t i = 0; i < 4096; ++i) table[i] = i * 2654435761U;
    asm volatile("" : : "r"(table) : "memory");
    std::uint64_t a = 1, b = 2, c = 3, d = 4, sum = 0;
    auto step = [&](std::uint64_t& s) {
        s ^= s << 13;
        s ^= s >> 7;
        s ^= s << 17;
        sum += table[s >> 52];
        asm volatile("" : "+r"(s), "+r"(sum));
    };
    for (int i = 0; i < (1 << 18); ++i) {
        step(a);
        step(b);
        step(c);
        step(d);
    }
    return sum;
}

}  // namespace

Timing measure(const std::function<void()>& work) {
    work();
    std::vector<double> ratios, times;
    for (int round = 0; round < 41; ++round) {
        const Stopwatch calibrating;
        calibration_loop();
        const double unit = calibrating.seconds();
        const Stopwatch working;
        work();
        times.push_back(working.seconds());
        ratios.push_back(times.back() / unit);
    }
    return {percentile(ratios, 0.5), percentile(times, 0.5)};
}

double percentile(std::vector<double> values, double part) {
    std::ranges::sort(values);
    return values[static_cast<std::size_t>(part * static_cast<double>(values.size() - 1))];
}

double longest_stall_ms(double seconds) {
    const Stopwatch clock;
    double longest = 0;
    for (double before = 0; before < seconds;) {
        const double now = clock.seconds();
        longest = std::max(longest, now - before);
        before = now;
    }
    return longest * 1000;
}

double tidy(double value) { return std::stod(fmt::format("{:.4g}", value)); }

Json spread_of(const std::string& name, const std::vector<double>& milliseconds) {
    return {{"name", name},
            {"median_ms", tidy(percentile(milliseconds, 0.5))},
            {"p99_ms", tidy(percentile(milliseconds, 0.99))},
            {"worst_ms", tidy(percentile(milliseconds, 1))}};
}

void print(const Json& result) { print_result(json_text(result)); }

double megabytes(std::string_view field) {
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word && word != field;) continue;
    double kibibytes = 0;
    status >> kibibytes;
    return tidy(kibibytes * 1024 / 1e6);
}

}  // namespace karst
