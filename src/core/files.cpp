#include "core/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "core/error.hpp"
#include "core/interrupt.hpp"

namespace karst {
namespace {

std::string describe(int code) { return std::generic_category().message(code); }

[[noreturn]] void fail_read(const std::string& name, int code) {
    throw InputError({name}, "cannot read it: " + describe(code),
                     "check the path, and that it is a file that you may read");
}

[[noreturn]] void fail_write(const Path& path, int code) {
    const std::string cause = "cannot write it: " + describe(code);
    switch (code) {
        case EEXIST:
            throw InputError({path}, "it already exists",
                             "choose another name, or remove it first");
        case ENOENT:
        case ENOTDIR:
        case EISDIR:
        case ENAMETOOLONG: throw InputError({path}, cause, "name a file in a folder that exists");
        case EACCES:
        case EROFS: throw Error({path}, cause, "choose a folder that you may write to");
        default: throw Error({path}, cause, "free some disk space, or choose another disk");
    }
}

Path folder_of(const Path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

/// Closes the descriptor. Returns 0 or the error number.
int write_and_close(int descriptor, std::string_view bytes) {
    int code = 0;
    while (!bytes.empty() && code == 0) {
        const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
        if (written >= 0) bytes.remove_prefix(static_cast<std::size_t>(written));
        if (written < 0 && errno != EINTR) code = errno;
    }
    if (code == 0 && ::fsync(descriptor) != 0 && errno != EINVAL) code = errno;
    ::close(descriptor);
    return code;
}

int move_into_place(const Path& from, const Path& to, IfExists mode) {
    if (mode == IfExists::refuse) {
        if (::link(from.c_str(), to.c_str()) == 0) return 0;
        // Some file systems have no links; there, checking first is the best to be had.
        if (errno == EEXIST || ::access(to.c_str(), F_OK) == 0) return EEXIST;
    }
    return std::rename(from.c_str(), to.c_str()) == 0 ? 0 : errno;
}

Path user_folder(const char* variable, const char* below_home, std::string_view subfolder) {
    const char* chosen = std::getenv(variable);
    const char* home = std::getenv("HOME");
    const bool use_chosen = chosen != nullptr && chosen[0] == '/';
    if (!use_chosen && home == nullptr) {
        throw Error({}, "there is no home folder to save in",
                    fmt::format("set HOME or {}", variable));
    }
    Path folder = (use_chosen ? Path(chosen) : Path(home) / below_home) / "karst" / subfolder;
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) fail_write(folder, error.value());
    return folder;
}

}  // namespace

File File::open(const Path& path) {
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) fail_read(path, errno);
    return {descriptor, path};
}

File File::standard_input() { return {::dup(STDIN_FILENO), "<stdin>"}; }

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}

File::~File() {
    if (descriptor_ >= 0) ::close(descriptor_);
}

std::string File::read_some(std::size_t most) {
    for (pollfd ready{descriptor_, POLLIN, 0}; ::poll(&ready, 1, 100) <= 0 && descriptor_ >= 0;) {
        if (is_interrupted())
            throw Error({name_}, "interrupted while waiting for input", "run it again to go on");
    }
    std::string bytes(most, '\0');
    ssize_t count = 0;
    while ((count = ::read(descriptor_, bytes.data(), most)) < 0) {
        if (errno != EINTR) fail_read(name_, errno);
    }
    bytes.resize(static_cast<std::size_t>(count));
    return bytes;
}

bool File::try_lock() {
    return ::flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void hold_standard_streams() {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (::fcntl(stream, F_GETFD) < 0)
            ::open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    }
}

std::string read_file(const Path& path, std::size_t limit) {
    File file = File::open(path);
    std::string bytes;
    for (std::string piece; !(piece = file.read_some(1 << 16)).empty();) {
        bytes += piece;
        if (bytes.size() > limit) {
            throw InputError({path},
                             fmt::format("it is larger than the limit of {} MiB", limit >> 20),
                             "check that it is the right file, or make it smaller");
        }
    }
    return bytes;
}

void write_file(const Path& path, std::string_view bytes, IfExists mode, Readers readers) {
    std::error_code ignored;
    // Renaming over a link, a pipe or a device would destroy it, so write to what it stands for.
    if (mode == IfExists::replace && std::filesystem::is_other(path, ignored)) {
        const int descriptor = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
        const int code = descriptor < 0 ? errno : write_and_close(descriptor, bytes);
        if (code != 0) fail_write(path, code);
        return;
    }
    Path target = std::filesystem::canonical(path, ignored);
    if (target.empty()) target = path;

    const Path draft = folder_of(target) / fmt::format(".karst-{}.tmp", ::gettid());
    ::unlink(draft.c_str());
    const int descriptor = ::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                  readers == Readers::owner ? 0600 : 0666);
    if (descriptor < 0) fail_write(path, errno);
    int code = write_and_close(descriptor, bytes);
    if (code == 0) code = move_into_place(draft, target, mode);
    ::unlink(draft.c_str());
    if (code != 0) fail_write(path, code);

    // The new name is durable only once its folder is.
    const int folder = ::open(folder_of(target).c_str(), O_RDONLY | O_CLOEXEC);
    if (folder >= 0) write_and_close(folder, {});
}

void check_can_write(const Path& path) {
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored)) fail_write(path, EISDIR);
    if (std::filesystem::is_other(path, ignored)) return;
    if (::access(folder_of(path).c_str(), W_OK) != 0) fail_write(path, errno);
}

Path data_folder(std::string_view subfolder) {
    return user_folder("XDG_DATA_HOME", ".local/share", subfolder);
}

Path config_folder() { return user_folder("XDG_CONFIG_HOME", ".config", ""); }

}  // namespace karst
