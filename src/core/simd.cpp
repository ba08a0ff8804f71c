#include "core/simd.hpp"

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "core/text.hpp"
#include "os/os.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

namespace karst::HWY_NAMESPACE {
std::int64_t dispatched_target() { return HWY_TARGET; }
}  // namespace karst::HWY_NAMESPACE

#if HWY_ONCE
namespace karst {
namespace {

HWY_EXPORT(dispatched_target);

struct Level {
    std::string_view name;
    std::int64_t target;  ///< Highway gives faster targets lower bits.
};
constexpr std::array<Level, 5> levels = {{{"avx512", HWY_AVX3},
                                          {"avx2", HWY_AVX2},
                                          {"sse4", HWY_SSE4},
                                          {"neon", HWY_NEON},
                                          {"scalar", HWY_EMU128}}};

std::string name_of(std::int64_t target) {
    if (target >= HWY_EMU128) return "scalar";
    const auto level = std::ranges::find(levels, target, &Level::target);
    return level != levels.end() ? std::string(level->name) : lower_case(hwy::TargetName(target));
}

/// Read once, before any cap hides some of them.
const std::vector<std::int64_t>& cpu_targets() {
    static const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
    return targets;
}

}  // namespace

std::vector<std::string> available_simd() {
    std::vector<std::string> names;
    for (const std::int64_t target : cpu_targets()) names.push_back(name_of(target));
    return names;
}

void cap_simd(std::string_view name) {
    const auto level = std::ranges::find(levels, lower_case(name), &Level::name);
    if (level == levels.end()) {
        throw InputError({"KARST_SIMD"}, "unknown instruction set " + in_quotes(name),
                         "use one of: scalar, sse4, avx2, avx512, neon");
    }
    std::int64_t allowed = 0;
    for (const std::int64_t target : cpu_targets()) allowed |= target >= level->target ? target : 0;
    hwy::DisableTargets(~allowed);
    hwy::GetChosenTarget().Update(allowed);
}

void cap_simd_from_environment() {
    if (const std::string name = os::variable("KARST_SIMD"); !name.empty()) cap_simd(name);
}

std::string active_simd() { return name_of(HWY_DYNAMIC_DISPATCH(dispatched_target)()); }

}  // namespace karst
#endif
