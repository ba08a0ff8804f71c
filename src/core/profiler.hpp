// Profiler zones, written as a Chrome JSON trace, which Perfetto opens. They are off unless a
// TraceRecorder exists, and a zone then costs one relaxed load.
#pragma once
#include <atomic>
#include <chrono>
#include <memory>

#include "core/files.hpp"

namespace karst {

/// Records the zones of every thread for as long as it lives. There is one at a time.
class TraceRecorder {
public:
    static constexpr std::size_t max_zones = 2'000'000;  ///< Later ones are dropped.

    /// Throws an Error unless `path` names a .json file that can be written.
    explicit TraceRecorder(Path path);
    /// To the file that the variable KARST_TRACE names; null if it names none.
    [[nodiscard]] static std::unique_ptr<TraceRecorder> if_asked();
    /// Writes the file, and reports a failure on standard error.
    ~TraceRecorder();
    TraceRecorder(const TraceRecorder&) = delete;
    TraceRecorder& operator=(const TraceRecorder&) = delete;

    static inline std::atomic<bool> is_recording = false;

private:
    Path path_;
};

/// Times its own scope. Names, here and for threads, are string literals with no quotes in them.
class ProfileZone {
public:
    using Clock = std::chrono::steady_clock;

    explicit ProfileZone(const char* name) : name_(name) {
        if (TraceRecorder::is_recording.load(std::memory_order_relaxed)) start_ = Clock::now();
    }
    ~ProfileZone() {
        if (start_ != Clock::time_point{}) record();
    }
    ProfileZone(const ProfileZone&) = delete;
    ProfileZone& operator=(const ProfileZone&) = delete;

    /// The calling thread's name in a trace.
    static inline thread_local const char* thread_name = "main";

private:
    void record() const;

    const char* name_;
    Clock::time_point start_{};
};

}  // namespace karst
