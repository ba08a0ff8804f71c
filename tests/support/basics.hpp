// Helpers that many tests share, and that need no world.
#pragma once
#include <gmock/gmock.h>

#include <functional>
#include <string>

#include "core/files.hpp"
#include "os/os.hpp"
#include "voxel/random.hpp"

namespace karst {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

#ifdef _WIN32
inline constexpr bool on_windows = true;
inline constexpr int SIGHUP = 1, SIGCONT = 18, SIGSTOP = 19;  // For tests that are skipped there.
#define KARST_NEEDS_POSIX(what) GTEST_SKIP() << "Windows has no " what
#else
inline constexpr bool on_windows = false;
#define KARST_NEEDS_POSIX(what) static_assert(true)
#endif

[[nodiscard]] std::string contents(const Path& path);

/// The message of the InputError that `work` throws; empty if it throws none.
[[nodiscard]] std::string refusal(const std::function<void()>& work);

/// Runs `work` on each instruction set that this CPU has.
void on_every_simd(const std::function<void()>& work);

/// Whether `condition` comes true within a time that only a hang exceeds.
[[nodiscard]] bool eventually(const std::function<bool()>& condition);

/// Gives `work` up at every checkpoint until it finishes. Returns how many attempts that took.
[[nodiscard]] int attempts_to(const std::function<void()>& work);

/// A recipe of `stone` where `density` is positive, with `brick` to build in.
[[nodiscard]] std::string stone_where(const std::string& density);

/// The same with smooth `stone`, and smooth `clay` besides.
[[nodiscard]] std::string rock_where(const std::string& density);

}  // namespace karst
