// Which instruction set the kernels use. Every choice gives the same bits.
#pragma once
#include <string>
#include <string_view>
#include <vector>

namespace karst {

/// The instruction sets that this CPU and this build share, fastest first, ending in "scalar".
[[nodiscard]] std::vector<std::string> available_simd();

/// Uses nothing faster than `name`: scalar, sse4, avx2, avx512 or neon. Throws InputError for any
/// other. Call it while no kernel runs.
void cap_simd(std::string_view name);

/// Obeys KARST_SIMD, if that is set.
void cap_simd_from_environment();

[[nodiscard]] std::string active_simd();

}  // namespace karst
