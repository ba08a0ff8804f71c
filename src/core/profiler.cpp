#include "core/profiler.hpp"

#include <fmt/core.h>

#include <mutex>
#include <utility>

#include "core/error.hpp"
#include "os/os.hpp"

namespace karst {
namespace {

struct Zone {
    const char *name, *thread_name;
    int thread;
    std::chrono::duration<double, std::micro> start, length;
};

std::mutex zones_mutex;
std::vector<Zone> zones;

}  // namespace

TraceRecorder::TraceRecorder(Path path) : path_(std::move(path)) {
    if (extension_of(path_) != ".json")
        throw InputError({path_}, "a trace is a .json file", "write KARST_TRACE=trace.json");
    check_can_write(path_);
    is_recording = true;
}

std::unique_ptr<TraceRecorder> TraceRecorder::if_asked() {
    const std::string path = os::variable("KARST_TRACE");
    return path.empty() ? nullptr : std::make_unique<TraceRecorder>(path);
}

TraceRecorder::~TraceRecorder() {
    is_recording = false;
    const std::lock_guard lock(zones_mutex);
    std::string events;
    std::map<int, const char*> threads{{0, "karst"}};
    for (const Zone& zone : std::exchange(zones, {})) {
        threads[zone.thread] = zone.thread_name;
        events +=
            fmt::format(R"({{"ph":"X","pid":1,"tid":{},"name":"{}","ts":{:.3f},"dur":{:.3f}}},)",
                        zone.thread, zone.name, zone.start.count(), zone.length.count());
    }
    for (const auto& [thread, name] : threads)
        events +=
            fmt::format(R"({{"ph":"M","pid":1,"tid":{},"name":"{}","args":{{"name":"{}"}}}},)",
                        thread, thread == 0 ? "process_name" : "thread_name", name);
    events.pop_back();
    try {
        write_file(path_, R"({"traceEvents":[)" + events + "]}\n");
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
    }
}

void ProfileZone::record() const {
    static std::atomic<int> threads = 0;
    thread_local const int thread = ++threads;
    const Zone zone{name_, thread_name, thread, start_.time_since_epoch(), Clock::now() - start_};
    const std::lock_guard lock(zones_mutex);
    if (zones.size() < TraceRecorder::max_zones) zones.push_back(zone);
}

}  // namespace karst
