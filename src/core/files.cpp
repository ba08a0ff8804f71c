#include "core/files.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <random>
#include <utility>

#include "core/error.hpp"
#include "core/interrupt.hpp"
#include "core/text.hpp"
#include "os/os.hpp"

namespace karst {
namespace {

std::string describe(int code) { return std::generic_category().message(code); }

[[noreturn]] void fail_read(const Path& path, int code) {
    throw InputError({path}, "cannot read it: " + describe(code),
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
        case ELOOP:
        case ENAMETOOLONG: throw InputError({path}, cause, "name a file in a folder that exists");
        default: throw Error({path}, cause, remedy_for_failed_write(code));
    }
}

Path folder_of(const Path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

/// Not the process's number, which machines that share a folder may have in common.
std::string random_name() {
    std::random_device random;
    return fmt::format("karst-{:08x}{:08x}", random(), random());
}

/// A temporary file's writer holds a lock on it. Not every file system has locks, so age counts
/// too.
void remove_abandoned_temporaries(const Path& folder) {
    std::error_code ignored;
    const auto recently = std::filesystem::file_time_type::clock::now() - std::chrono::minutes(1);
    for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
        const std::string name = entry.path().filename().string();
        if (name.size() != std::string_view(".karst-0123456789abcdef.tmp").size() ||
            !name.starts_with(".karst-") || !name.ends_with(".tmp") ||
            !entry.is_regular_file(ignored) || entry.last_write_time(ignored) > recently)
            continue;
        const int atomic_file = os::open_to_write(entry.path());
        if (atomic_file < 0) continue;
        if (os::try_lock(atomic_file)) std::filesystem::remove(entry.path(), ignored);
        os::close(atomic_file);
    }
}

constexpr std::size_t copy_bytes = 1 << 20;

/// Returns 0 or the error number.
int write_all(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const std::int64_t written = os::write(descriptor, bytes);
        if (written < 0) return errno;
        bytes.remove_prefix(static_cast<std::size_t>(written));
    }
    return 0;
}

std::optional<Path> find_user_folder(os::Folder which) {
    const Path chosen =
        os::variable(which == os::Folder::data ? "XDG_DATA_HOME" : "XDG_CONFIG_HOME");
    const std::optional<Path> home = chosen.is_absolute() ? chosen : os::user_folder(which);
    return home ? std::optional(*home / "karst") : std::nullopt;
}

Path user_folder(os::Folder which, std::string_view subfolder) {
    const std::optional<Path> home = find_user_folder(which);
    if (!home)
        throw Error({}, "there is no home folder to save in", "set HOME, or APPDATA on Windows");
    Path folder = *home / subfolder;
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) fail_write(folder, error.value());
    return folder;
}

}  // namespace

File File::open(const Path& path) {
    const int descriptor = os::open_to_read(path);
    if (descriptor < 0) fail_read(path, errno);
    return {descriptor, path.string()};
}

File File::standard_input() { return {os::copy_of_standard_input(), "<stdin>"}; }

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}

File::~File() {
    if (descriptor_ >= 0) os::close(descriptor_);
}

std::string File::read_some(std::size_t most) {
    while (descriptor_ >= 0 && !os::wait_to_read(descriptor_, 100)) {
        if (is_interrupted())
            throw Error({name_}, "interrupted while waiting for input", "run it again to go on");
    }
    std::string bytes(most, '\0');
    const std::int64_t count = os::read(descriptor_, bytes);
    if (count < 0) fail_read(name_, errno);
    bytes.resize(static_cast<std::size_t>(count));
    return bytes;
}

bool File::try_lock() const { return os::try_lock(descriptor_); }

bool File::is_deleted() const { return os::is_deleted(descriptor_); }

void File::protect_locks() const { os::protect_locks(descriptor_); }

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

AtomicFile::AtomicFile(Path path, IfExists mode, Readers readers)
    : path_(std::move(path)), mode_(mode) {
    std::error_code ignored;
    is_stream_ = mode == IfExists::replace && std::filesystem::is_other(path_, ignored);
    target_ = std::filesystem::canonical(path_, ignored);
    if (target_.empty()) target_ = path_;
    file_ = (is_stream_ ? std::filesystem::temp_directory_path(ignored) : folder_of(target_)) /
            fmt::format(".{}.tmp", random_name());
    const bool is_private = readers == Readers::owner || is_stream_;
    descriptor_ = os::create_unnamed(file_.parent_path(), is_private);
    has_name_ = descriptor_ < 0;
    if (has_name_) descriptor_ = os::create(file_, is_private);
    if (descriptor_ < 0) fail_write(path_, errno);
    (void)os::try_lock(descriptor_);
}

AtomicFile::~AtomicFile() {
    if (descriptor_ >= 0) os::close(descriptor_);
    std::error_code ignored;
    std::filesystem::remove(file_, ignored);
}

void AtomicFile::write_at(std::uint64_t offset, std::string_view bytes) {
    const int code = os::seek(descriptor_, offset) ? write_all(descriptor_, bytes) : errno;
    if (code != 0) fail_write(path_, code);
    size_ = std::max<std::uint64_t>(size_, offset + bytes.size());
}

void AtomicFile::read_at(std::uint64_t offset, std::string& bytes) const {
    if (!os::seek(descriptor_, offset) || os::read(descriptor_, bytes) != std::ssize(bytes))
        fail_write(path_, EIO);
}

void AtomicFile::prepend(std::string_view bytes) {
    std::string piece;
    for (std::uint64_t end = size_; end > 0;) {
        piece.resize(std::min<std::uint64_t>(end, copy_bytes));
        read_at(end -= piece.size(), piece);
        write_at(end + bytes.size(), piece);
    }
    write_at(0, bytes);
}

void AtomicFile::pour_into_stream() const {
    const int stream = os::open_to_write(path_);
    if (stream < 0) fail_write(path_, errno);
    int code = 0;
    std::string piece;
    for (std::uint64_t done = 0; done < size_ && code == 0; done += piece.size()) {
        piece.resize(std::min<std::uint64_t>(size_ - done, copy_bytes));
        read_at(done, piece);
        code = write_all(stream, piece);
    }
    os::close(stream);
    if (code != 0) fail_write(path_, code);
}

const Path& AtomicFile::temporary_name() {
    if (!has_name_ && !os::name_file(descriptor_, file_)) fail_write(path_, errno);
    has_name_ = true;
    return file_;
}

void AtomicFile::finish() {
    if (is_stream_) return pour_into_stream();
    if (!os::make_durable(descriptor_)) fail_write(path_, errno);
    const Path& name = temporary_name();
    os::close(std::exchange(descriptor_, -1));
    if (!os::move_into_place(name, target_, mode_ == IfExists::replace)) fail_write(path_, errno);
}

TempFolder::TempFolder() : path_(std::filesystem::temp_directory_path() / random_name()) {
    std::error_code error;
    if (!std::filesystem::create_directory(path_, error))
        fail_write(path_, error ? error.value() : EEXIST);
    std::filesystem::permissions(path_, std::filesystem::perms::owner_all, error);
}

TempFolder::~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::string TempFolder::write(const std::string& name, std::string_view bytes) const {
    write_file(*this / name, bytes);
    return *this / name;
}

std::vector<std::string> TempFolder::names() const {
    std::vector<std::string> found;
    for (const auto& entry : std::filesystem::directory_iterator(path_))
        found.push_back(entry.path().filename().string());
    std::ranges::sort(found);
    return found;
}

void write_file(const Path& path, std::string_view bytes, IfExists mode, Readers readers) {
    AtomicFile atomic_file(path, mode, readers);
    atomic_file.append(bytes);
    atomic_file.finish();
}

void check_can_write(const Path& path, IfExists mode) {
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored)) fail_write(path, EISDIR);
    if (mode == IfExists::refuse && std::filesystem::exists(path, ignored))
        fail_write(path, EEXIST);
    if (std::filesystem::is_other(path, ignored)) return;
    if (!os::may_write(folder_of(path))) fail_write(path, errno);
    remove_abandoned_temporaries(folder_of(path));
}

std::string remedy_for_failed_write(int code) {
    switch (code) {
        case ENOSPC:
#ifdef EDQUOT
        case EDQUOT:
#endif
            return "free some disk space, or choose another disk";
        case EFBIG: return "raise the limit on the size of files, or choose another disk";
        case EACCES:
        case EPERM:
        case EROFS: return "choose a folder that you may write to";
        case EMFILE:
        case ENFILE: return "close other programs, or raise the limit on open files";
        case EPIPE: return "check that the program which reads it still runs";
        default: return "check that the disk is connected and sound, or choose another disk";
    }
}

std::string extension_of(const Path& path) { return lower_case(path.extension().string()); }

Path data_folder(std::string_view subfolder) { return user_folder(os::Folder::data, subfolder); }

Path config_folder(std::string_view subfolder) {
    return user_folder(os::Folder::config, subfolder);
}

std::optional<Path> find_config_folder() { return find_user_folder(os::Folder::config); }

}  // namespace karst
