#pragma once
#include <optional>
#include <string>
#include <vector>

#include "support/support.hpp"

namespace karst {

/// For the environment of a program with a home of its own, which would else compile every shader
/// anew.
inline constexpr const char* shared_shader_cache =
    "MESA_SHADER_CACHE_DIR=" KARST_BUILD "/shader-cache";

/// Settings for a test of controls, since drawing in software would take most of its time.
inline const std::string plain_picture =
    "msaa = 1\nlight_shafts = false\ndeep_clouds = false\ncontact_shadows = false\n"
    "lamp_shadows = false\nreflections = false\nbloom = false\ndepth_of_field = false\n";

struct Launch {
    std::vector<std::string> words;
    std::vector<std::string> environment;  ///< NAME=VALUE, on top of ours less any display.
    std::optional<std::size_t> max_file_bytes, max_memory_bytes;  ///< Not on Windows.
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

    /// The system's number for it, or its handle on Windows.
    [[nodiscard]] std::intptr_t id() const { return process_; }
    void send(std::string_view text) const;
    /// Waits for a line of its output; nothing once that ends.
    std::optional<std::string> read_line();
    /// Not on Windows.
    void signal(int number) const;
    void kill() const;
    /// Closes its input and waits for it to end.
    Outcome finish();

private:
    /// Whether it could read a byte of the output.
    bool read(char& byte) const;
    /// Returns its status.
    int wait();

    TempFolder folder_;
    std::intptr_t process_ = 0;
    int input_ = -1, output_ = -1;
};

/// Runs the built program to its end.
Outcome karst_program(std::vector<std::string> arguments, std::string_view input = "",
                      std::vector<std::string> environment = {});

[[nodiscard]] bool is_installed(const std::string& program);

}  // namespace karst
