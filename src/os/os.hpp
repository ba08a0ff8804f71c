// All that differs between operating systems. Each has a file here, and no other file asks which.
#pragma once
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace karst::os {

using Path = std::filesystem::path;

/// A browser has none unless the page may share memory.
[[nodiscard]] bool has_threads();

// Files are the C library's descriptors, in binary mode, which no child process inherits. After a
// result of -1 or false, errno tells why.

[[nodiscard]] int open_to_read(const Path& path);
/// Of a pipe or a device.
[[nodiscard]] int open_to_write(const Path& path);
/// To read and write. It fails if there is one.
[[nodiscard]] int create(const Path& path, bool is_private);
/// The same with no name, so that it goes with the process. Not every file system has such files.
[[nodiscard]] int create_unnamed(const Path& folder, bool is_private);
/// Gives one of those a name in its folder.
[[nodiscard]] bool name_file(int file, const Path& path);
/// Whether no name leads to it any more.
[[nodiscard]] bool is_deleted(int file);
[[nodiscard]] int copy_of_standard_input();
void close(int file);

/// Whether a read would return at once, after waiting up to that long.
[[nodiscard]] bool wait_to_read(int file, int milliseconds);
/// Each returns how many bytes it moved.
[[nodiscard]] std::int64_t read(int file, std::span<char> bytes);
[[nodiscard]] std::int64_t write(int file, std::string_view bytes);
[[nodiscard]] bool seek(int file, std::uint64_t offset);
[[nodiscard]] bool make_durable(int file);

/// Takes an exclusive lock until the file closes or the process dies. It hinders nothing else.
[[nodiscard]] bool try_lock(int file);
/// Under POSIX, closing a file drops the locks that SQLite has through any other descriptor of it.
/// So until `file` closes, those of the same file are put by, and not closed.
void protect_locks(int file);

/// In one step, and durably. `from` must be closed, and may still be there afterwards.
[[nodiscard]] bool move_into_place(const Path& from, const Path& to, bool may_replace);
/// Of a file or a folder.
[[nodiscard]] bool may_write(const Path& path);

enum class Folder : std::uint8_t { data, config };
/// Where the user's programs keep such files, if anywhere.
[[nodiscard]] std::optional<Path> user_folder(Folder which);

/// Call it first in `main`, with its arguments, which it returns as UTF-8. A closed pipe or a limit
/// on file size then fails one write, and does not end the program with edits unsaved.
/// Links among the arguments, which may hold keys, are wiped from what other users can see.
[[nodiscard]] std::vector<std::string> start_program(int count, char** words);
/// Ctrl-C, a hang-up and a termination call `handler`, which may only set a flag. A second Ctrl-C
/// ends the program.
void on_interrupt(void (*handler)());
/// A read from the terminal while in the background then fails, and does not halt the program.
void keep_running_in_background();
[[nodiscard]] bool errors_go_to_terminal();
/// Whether standard error leads nowhere, as after a double click on Windows.
[[nodiscard]] bool errors_go_unseen();
/// Whether this is the program that is made to be double-clicked, and not typed.
[[nodiscard]] bool is_desktop_program();

/// Empty if it is not set.
[[nodiscard]] std::string variable(const char* name);
/// Not while other threads run.
void set_variable(const char* name, const char* value);
/// Empty if it is not known.
[[nodiscard]] std::string user_name();
/// Where a font with Latin, Greek and Cyrillic letters may be, best first.
[[nodiscard]] std::vector<Path> font_files();
/// False only where there is surely none.
[[nodiscard]] bool may_have_display();
[[nodiscard]] bool may_have_sound_card();

/// Keeps this thread from taking the core of the one that draws or serves.
void yield_to_main_thread();

/// A hint for a large block that is about to be written: faults on small pages take longer than
/// most kernels do to fill them.
void prefer_huge_pages(void* block, std::size_t bytes);

/// This machine's IPv4 address on its network, or else that of loopback.
[[nodiscard]] std::string lan_address();
/// Bytes written to a TCP socket that the other end has not acknowledged; 0 where that is not
/// known.
[[nodiscard]] std::size_t unacknowledged_bytes(std::intptr_t socket);
/// Why this thread's last call on a socket failed.
[[nodiscard]] std::string socket_failure();

/// Lets any thread wake one that waits for a socket.
class Alarm {
public:
    /// Throws std::system_error.
    Alarm();
    ~Alarm();
    Alarm(const Alarm&) = delete;
    Alarm& operator=(const Alarm&) = delete;

    /// Until the socket has something to read, or this has rung since the last wait.
    void wait(std::intptr_t socket, int milliseconds) const;
    void ring() const;

private:
    std::intptr_t handle_;
};

}  // namespace karst::os
