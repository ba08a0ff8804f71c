// What stands between a C caller and the engine: checks on the way in, and statuses on the way out.
#pragma once
#include <karst/karst.h>
#include <atomic>
#include <cfenv>
#include <span>
#include <thread>

#include "core/error.hpp"
#include "core/progress.hpp"
#include "voxel/space.hpp"

namespace karst {

/// Of the exception that is being handled.
karst_status report_failure(karst_error* error) noexcept;

/// A caller may flush tiny numbers to 0 or round another way, and a seed must give the same voxels
/// all the same. Workers inherit the mode from the call that starts them.
class DefaultFloatingPoint {
public:
    DefaultFloatingPoint() {
        std::fegetenv(&callers_);
        std::fesetenv(FE_DFL_ENV);
    }
    ~DefaultFloatingPoint() { std::fesetenv(&callers_); }
    DefaultFloatingPoint(const DefaultFloatingPoint&) = delete;
    DefaultFloatingPoint& operator=(const DefaultFloatingPoint&) = delete;

private:
    std::fenv_t callers_{};
};

/// The caller's progress function has asked to stop.
struct Cancelled : std::exception {};

/// Passes a call's progress to the caller's function. That is only ever called on the caller's own
/// thread; the workers just see its answer.
class ProgressReporter {
public:
    void set(karst_progress function, void* user) {
        function_ = function;
        user_ = user;
    }
    /// At the start of each call. The result is valid as long as this is.
    Progress begin();
    /// Throws Cancelled.
    void report(std::string_view task, double done);

private:
    karst_progress function_ = nullptr;
    void* user_ = nullptr;
    std::thread::id caller_;
    std::atomic<bool> is_cancelled_ = false;
};

/// Obeys KARST_SIMD, the first time.
void choose_kernels();

template <class Work>
karst_status guarded(karst_error* error, Work work) noexcept {
    const DefaultFloatingPoint mode;
    try {
        if (error != nullptr) error->message[0] = '\0';
        choose_kernels();
        work();
        return KARST_OK;
    } catch (...) {
        return report_failure(error);
    }
}

/// Each throws an InputError that names the argument.
[[noreturn]] void fail_argument(const char* name, const std::string& cause);

template <class T>
T* given(T* pointer, const char* name) {
    if (pointer == nullptr) fail_argument(name, "is NULL");
    return pointer;
}
void check_reserved(std::span<const std::int64_t> reserved);
double within(double value, double low, double high, const char* name);
[[nodiscard]] Vec3 triple_from(const double* values, double limit, const char* name);
[[nodiscard]] inline Vec3 point_from(const double* values, const char* name) {
    return triple_from(values, world_limit + 1.0, name);
}
[[nodiscard]] VoxelPos voxel_from(const std::int32_t* values, const char* name);
[[nodiscard]] VoxelBox box_from(const std::int32_t* values);
/// Of an array with 2^30 values at most, and `least` along each axis.
[[nodiscard]] glm::ivec3 size_from(const std::int32_t* values, int least);

/// Copies as much as fits, in whole characters, and ends it with a zero. There must be room for
/// that.
void copy_text(std::string_view text, std::span<char> out) noexcept;

template <class Triple, class Part>
void store_triple(const Triple& from, Part (&to)[3]) {
    for (int axis = 0; axis < 3; ++axis) to[axis] = static_cast<Part>(from[axis]);
}

/// For a result that is optional.
template <class T, class Value>
void tell(T* out, Value value) {
    if (out != nullptr) *out = value;
}

}  // namespace karst
