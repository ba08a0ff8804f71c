// Everything that Karst asks of the file system, so that platform code stands in one place.
#pragma once
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace karst {

using Path = std::filesystem::path;

/// An open file descriptor.
class File {
public:
    /// Throws InputError if `path` cannot be read.
    static File open(const Path& path);
    static File standard_input();

    File(File&& other) noexcept;
    File& operator=(File&&) = delete;
    ~File();

    /// Waits for some bytes and returns up to `most` of them; none at the end of the file.
    [[nodiscard]] std::string read_some(std::size_t most);
    /// Takes an exclusive advisory lock until this closes or the process dies.
    [[nodiscard]] bool try_lock();

private:
    File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}
    int descriptor_;
    std::string name_;
};

/// Throws InputError if the file is unreadable or holds more than `limit` bytes.
[[nodiscard]] std::string read_file(const Path& path, std::size_t limit);

enum class IfExists { replace, refuse };
enum class Readers { anyone, owner };

/// Writes durably, and whole or not at all.
void write_file(const Path& path, std::string_view bytes, IfExists mode = IfExists::replace,
                Readers readers = Readers::anyone);

/// Throws what `write_file` would for a missing or read-only folder, before long work is done.
void check_can_write(const Path& path);

/// If standard input, output or error is closed, keeps it failing. Else the next file to be opened,
/// perhaps a world, would take its place.
void hold_standard_streams();

/// The user's folders for Karst, by the XDG rules, made on demand.
[[nodiscard]] Path data_folder(std::string_view subfolder);
[[nodiscard]] Path config_folder();

}  // namespace karst
