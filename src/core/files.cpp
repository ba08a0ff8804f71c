#include "core/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <utility>

#include "core/error.hpp"
#include "core/interrupt.hpp"
#include "core/text.hpp"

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

constexpr std::size_t copy_bytes = 1 << 20;

/// Returns 0 or the error number.
int write_all(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
        if (written >= 0) bytes.remove_prefix(static_cast<std::size_t>(written));
        if (written < 0 && errno != EINTR) return errno;
    }
    return 0;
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
    const auto check = [&](std::uintmax_t size) {
        if (size > limit)
            throw InputError({path},
                             fmt::format("it is larger than the limit of {} MiB", limit >> 20),
                             "check that it is the right file, or make it smaller");
    };
    File file = File::open(path);
    std::string bytes;
    std::error_code unknown;
    if (const std::uintmax_t size = std::filesystem::file_size(path, unknown); !unknown) {
        check(size);
        bytes.reserve(size);
    }
    for (std::string piece; !(piece = file.read_some(1 << 16)).empty(); bytes += piece)
        check(bytes.size() + piece.size());
    return bytes;
}

Draft::Draft(Path path, IfExists mode, Readers readers) : path_(std::move(path)), mode_(mode) {
    std::error_code ignored;
    is_stream_ = mode == IfExists::replace && std::filesystem::is_other(path_, ignored);
    target_ = std::filesystem::canonical(path_, ignored);
    if (target_.empty()) target_ = path_;
    // Machines that share the folder may have processes of one number, so the name is random.
    std::random_device random;
    draft_ = (is_stream_ ? std::filesystem::temp_directory_path(ignored) : folder_of(target_)) /
             fmt::format(".karst-{:08x}{:08x}.tmp", random(), random());
    descriptor_ = ::open(draft_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC,
                         readers == Readers::owner || is_stream_ ? 0600 : 0666);
    if (descriptor_ < 0) fail_write(path_, errno);
}

Draft::~Draft() {
    ::close(descriptor_);
    ::unlink(draft_.c_str());
}

void Draft::write_at(std::uint64_t offset, std::string_view bytes) {
    const int code = ::lseek(descriptor_, static_cast<off_t>(offset), SEEK_SET) < 0
                         ? errno
                         : write_all(descriptor_, bytes);
    if (code != 0) fail_write(path_, code);
    size_ = std::max<std::uint64_t>(size_, offset + bytes.size());
}

void Draft::read_at(std::uint64_t offset, std::string& bytes) const {
    if (::pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset)) !=
        std::ssize(bytes))
        fail_write(path_, EIO);
}

void Draft::prepend(std::string_view bytes) {
    std::string piece;
    for (std::uint64_t end = size_; end > 0;) {
        piece.resize(std::min<std::uint64_t>(end, copy_bytes));
        read_at(end -= piece.size(), piece);
        write_at(end + bytes.size(), piece);
    }
    write_at(0, bytes);
}

void Draft::pour_into_stream() const {
    const int stream = ::open(path_.c_str(), O_WRONLY | O_CLOEXEC);
    if (stream < 0) fail_write(path_, errno);
    int code = 0;
    std::string piece;
    for (std::uint64_t done = 0; done < size_ && code == 0; done += piece.size()) {
        piece.resize(std::min<std::uint64_t>(size_ - done, copy_bytes));
        read_at(done, piece);
        code = write_all(stream, piece);
    }
    ::close(stream);
    if (code != 0) fail_write(path_, code);
}

void Draft::finish() {
    if (is_stream_) return pour_into_stream();
    if (::fsync(descriptor_) != 0 && errno != EINVAL) fail_write(path_, errno);
    if (const int code = move_into_place(draft_, target_, mode_); code != 0)
        fail_write(path_, code);
    ::unlink(draft_.c_str());
    // The new name is durable only once its folder is.
    if (const int folder = ::open(folder_of(target_).c_str(), O_RDONLY | O_CLOEXEC); folder >= 0) {
        ::fsync(folder);
        ::close(folder);
    }
}

void write_file(const Path& path, std::string_view bytes, IfExists mode, Readers readers) {
    Draft draft(path, mode, readers);
    draft.append(bytes);
    draft.finish();
}

void check_can_write(const Path& path, IfExists mode) {
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored)) fail_write(path, EISDIR);
    if (mode == IfExists::refuse && std::filesystem::exists(path, ignored))
        fail_write(path, EEXIST);
    if (std::filesystem::is_other(path, ignored)) return;
    if (::access(folder_of(path).c_str(), W_OK) != 0) fail_write(path, errno);
}

std::string extension_of(const Path& path) { return lower_case(path.extension().string()); }

Path data_folder(std::string_view subfolder) {
    return user_folder("XDG_DATA_HOME", ".local/share", subfolder);
}

Path config_folder() { return user_folder("XDG_CONFIG_HOME", ".config", ""); }

}  // namespace karst
