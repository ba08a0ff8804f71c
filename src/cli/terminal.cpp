#include "cli/terminal.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <memory>
#include <mutex>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/stopwatch.hpp"
#include "os/os.hpp"

namespace karst {
namespace {

class ProgressLine {
public:
    void report(std::string_view task, double done) {
        const std::lock_guard lock(mutex_);
        if (task != task_) {
            finish();
            task_ = task;
        }
        if (done >= 1) return finish();
        // A terminal's line is rewritten often; a log gets a new line now and then.
        if (since_shown_.seconds() < (shown_ && on_terminal_ ? 0.1 : 1)) return;
        since_shown_ = {};
        shown_ = true;
        std::fputs(
            fmt::format("{} {:.0f}%{}", task, done * 100, on_terminal_ ? '\r' : '\n').c_str(),
            stderr);
    }

private:
    void finish() {
        if (shown_ && on_terminal_) std::fputs("\x1b[K", stderr);
        shown_ = false;
        task_.clear();
        since_shown_ = {};
    }

    std::mutex mutex_;
    std::string task_;
    Stopwatch since_shown_;
    bool shown_ = false;
    bool on_terminal_ = os::errors_go_to_terminal();
};

}  // namespace

std::string json_text(const nlohmann::ordered_json& value) {
    return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void print_result(std::string_view line) {
    if (std::fwrite(line.data(), 1, line.size(), stdout) != line.size() ||
        std::fputc('\n', stdout) == EOF || std::fflush(stdout) != 0) {
        throw Error({}, "cannot write to standard output",
                    "check that its disk has room, or that the program reading it still runs");
    }
}

Progress terminal_progress() {
    return [line = std::make_shared<ProgressLine>()](std::string_view task, double done) {
        line->report(task, done);
    };
}

void print_warning(const Warning& warning) { std::fputs((warning.text() + "\n").c_str(), stderr); }

}  // namespace karst
