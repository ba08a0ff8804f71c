#pragma once
#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "support/support.hpp"

namespace karst {

struct Launch {
    std::vector<std::string> words;
    std::vector<std::string> environment;  ///< NAME=VALUE, on top of ours less any display.
    std::optional<std::size_t> max_file_bytes;
};

struct Outcome {
    int status;  ///< The exit status, or 128 plus the signal.
    std::string out, err;
};

/// A child process, which is killed if it still runs when this goes.
class Process {
public:
    explicit Process(const Launch& launch);
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    void send(std::string_view text) const;
    /// Waits for a line of its output; nothing once that ends.
    std::optional<std::string> read_line();
    void signal(int number) const;
    /// Closes its input and waits for it to end.
    Outcome finish();

private:
    TempFolder folder_;
    pid_t pid_ = 0;
    int input_ = -1, output_ = -1;
};

/// Runs the built program to its end.
Outcome karst_program(std::vector<std::string> arguments, std::string_view input = "",
                      std::vector<std::string> environment = {});

[[nodiscard]] bool is_installed(const std::string& program);

}  // namespace karst
