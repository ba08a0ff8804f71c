// Reading and writing files, with errors that users can act on.
#pragma once
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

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
    [[nodiscard]] bool try_lock() const;
    /// Whether no name leads to it any more.
    [[nodiscard]] bool is_deleted() const;
    /// While this is open, closing another File of the same file leaves SQLite's locks on it alone.
    void protect_locks() const;

private:
    File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}
    int descriptor_;
    std::string name_;
};

/// Throws InputError if the file is unreadable or holds more than `limit` bytes.
[[nodiscard]] std::string read_file(const Path& path, std::size_t limit);

enum class IfExists { replace, refuse };
enum class Readers { anyone, owner };

/// A file that is being written. It appears, whole and durable, at `finish`, and else never.
/// Till then it has no name where the file system allows, so that a kill leaves nothing behind.
class AtomicFile {
public:
    explicit AtomicFile(Path path, IfExists mode = IfExists::replace,
                        Readers readers = Readers::anyone);
    ~AtomicFile();
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;

    [[nodiscard]] std::uint64_t size() const { return size_; }
    void append(std::string_view bytes) { write_at(size_, bytes); }
    void write_at(std::uint64_t offset, std::string_view bytes);
    /// Moves all that is written along, to put these bytes first.
    void prepend(std::string_view bytes);
    /// A hidden name by which a library can write it.
    [[nodiscard]] const Path& temporary_name();
    void finish();

private:
    void read_at(std::uint64_t offset, std::string& bytes) const;
    void pour_into_stream() const;

    Path path_, target_, file_;
    IfExists mode_;
    bool is_stream_;  ///< The path is a pipe or a device, which renaming would destroy.
    bool has_name_ = false;
    int descriptor_;
    std::uint64_t size_ = 0;
};

/// A folder of this user's alone, which is removed with everything in it.
class TempFolder {
public:
    TempFolder();
    ~TempFolder();
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;

    [[nodiscard]] std::string operator/(const std::string& name) const {
        return (path_ / name).generic_string();
    }
    /// Returns the file's path.
    std::string write(const std::string& name, std::string_view bytes) const;
    /// Of what it holds, in order.
    [[nodiscard]] std::vector<std::string> names() const;

private:
    Path path_;
};

/// Writes durably, and whole or not at all.
void write_file(const Path& path, std::string_view bytes, IfExists mode = IfExists::replace,
                Readers readers = Readers::anyone);

/// Throws what `write_file` would for a missing or read-only folder, before long work is done.
/// It also clears the folder of the hidden files that killed programs have left.
void check_can_write(const Path& path, IfExists mode = IfExists::replace);

/// What to do about a write that has failed with that error number.
[[nodiscard]] std::string remedy_for_failed_write(int code);

/// With its dot, in lower case.
[[nodiscard]] std::string extension_of(const Path& path);

/// The user's folders for Karst, made on demand.
[[nodiscard]] Path data_folder(std::string_view subfolder);
[[nodiscard]] Path config_folder(std::string_view subfolder = "");
/// Where that would be, if anywhere. It makes nothing.
[[nodiscard]] std::optional<Path> find_config_folder();

}  // namespace karst
