#ifdef __linux__
#include <arpa/inet.h>
#include <fcntl.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <sys/ioctl.h>
#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <map>
#include <mutex>
#include <set>

#include "os/os.hpp"

namespace karst::os {
namespace {

/// The files whose locks are protected. Those locks belong to the whole process, so this does too.
class Shelter {
public:
    void protect(int file) {
        const std::lock_guard lock(mutex_);
        if (struct stat about{}; ::fstat(file, &about) == 0)
            files_[key_of(about)].protectors.insert(file);
    }

    /// One that was put by, or -1.
    int reuse(const Path& path) {
        struct stat about {};
        if (::stat(path.c_str(), &about) != 0) return -1;
        const std::lock_guard lock(mutex_);
        const auto found = files_.find(key_of(about));
        if (found == files_.end() || found->second.idle.empty()) return -1;
        const int file = found->second.idle.back();
        found->second.idle.pop_back();
        ::lseek(file, 0, SEEK_SET);
        return file;
    }

    void close(int file) {
        struct stat about {};
        ::fstat(file, &about);
        const std::lock_guard lock(mutex_);
        const auto found = files_.find(key_of(about));
        if (found == files_.end()) return void(::close(file));
        ::flock(file, LOCK_UN);
        found->second.idle.push_back(file);
        found->second.protectors.erase(file);
        if (!found->second.protectors.empty()) return;
        for (const int idle : found->second.idle) ::close(idle);
        files_.erase(found);
    }

private:
    using Key = std::pair<dev_t, ino_t>;
    struct Descriptors {
        std::set<int> protectors;
        std::vector<int> idle;
    };

    static Key key_of(const struct stat& about) { return {about.st_dev, about.st_ino}; }

    std::mutex mutex_;
    std::map<Key, Descriptors> files_;
};

Shelter& shelter() {
    // Never destroyed, as a caller's own static may close a world later.
    static auto* const only = new Shelter;
    return *only;
}

bool give_name(const Path& from, const Path& to, bool may_replace) {
    if (!may_replace) {
        if (::link(from.c_str(), to.c_str()) == 0) return true;
        // Some file systems have no links; there, checking first is the best to be had.
        if (errno == EEXIST || ::access(to.c_str(), F_OK) == 0) {
            errno = EEXIST;
            return false;
        }
    }
    return ::rename(from.c_str(), to.c_str()) == 0;
}

}  // namespace

int open_to_read(const Path& path) {
    const int idle = shelter().reuse(path);
    return idle >= 0 ? idle : ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
}

int open_to_write(const Path& path) { return ::open(path.c_str(), O_WRONLY | O_CLOEXEC); }

int create(const Path& path, bool is_private) {
    return ::open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, is_private ? 0600 : 0666);
}

int create_unnamed(const Path& folder, bool is_private) {
    // Without this folder it could never be named.
    if (::access("/proc/self/fd", F_OK) != 0) return -1;
    return ::open(folder.c_str(), O_RDWR | O_TMPFILE | O_CLOEXEC, is_private ? 0600 : 0666);
}

bool name_file(int file, const Path& path) {
    const std::string own = "/proc/self/fd/" + std::to_string(file);
    return ::linkat(AT_FDCWD, own.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

bool is_deleted(int file) {
    struct stat about {};
    return ::fstat(file, &about) != 0 || about.st_nlink == 0;
}

int copy_of_standard_input() { return ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0); }

void close(int file) { shelter().close(file); }

bool wait_to_read(int file, int milliseconds) {
    pollfd ready{file, POLLIN, 0};
    return ::poll(&ready, 1, milliseconds) > 0;
}

std::int64_t read(int file, std::span<char> bytes) {
    return TEMP_FAILURE_RETRY(::read(file, bytes.data(), bytes.size()));
}

std::int64_t write(int file, std::string_view bytes) {
    return TEMP_FAILURE_RETRY(::write(file, bytes.data(), bytes.size()));
}

bool seek(int file, std::uint64_t offset) {
    return ::lseek(file, static_cast<off_t>(offset), SEEK_SET) >= 0;
}

bool make_durable(int file) { return ::fsync(file) == 0 || errno == EINVAL; }

bool try_lock(int file) { return ::flock(file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK; }

void protect_locks(int file) { shelter().protect(file); }

bool move_into_place(const Path& from, const Path& to, bool may_replace) {
    if (!give_name(from, to, may_replace)) return false;
    ::unlink(from.c_str());
    // The new name is durable only once its folder is.
    const Path folder = to.has_parent_path() ? to.parent_path() : ".";
    if (const int file = ::open(folder.c_str(), O_RDONLY | O_CLOEXEC); file >= 0) {
        ::fsync(file);
        ::close(file);
    }
    return true;
}

bool may_write(const Path& path) { return ::access(path.c_str(), W_OK) == 0; }

std::optional<Path> user_folder(Folder which) {
    const Path home = variable("HOME");
    if (home.empty()) return std::nullopt;
    return home / (which == Folder::data ? ".local/share" : ".config");
}

std::vector<std::string> start_program(int count, char** words) {
    // A standard stream that is closed must go on failing. Else the next file to be opened, perhaps
    // a world, would take its place.
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (::fcntl(stream, F_GETFD) < 0)
            ::open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    }
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    std::vector<std::string> arguments(words + std::min(count, 1), words + count);
    for (char* word : std::span(words, count)) {
        if (char* rest = std::strstr(word, "://"))
            std::fill_n(rest + 3, std::strlen(rest + 3), '*');
    }
    return arguments;
}

void on_interrupt(void (*handler)()) {
    static void (*chosen)() = nullptr;
    chosen = handler;
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction action {};
        ::sigaction(number, nullptr, &action);
        if (action.sa_handler == SIG_IGN) continue;  // As under nohup.
        action.sa_handler = [](int) { chosen(); };
        // Supervisors may send the others twice at once.
        action.sa_flags = static_cast<int>(SA_RESTART | (number == SIGINT ? SA_RESETHAND : 0));
        ::sigaction(number, &action, nullptr);
    }
}

void keep_running_in_background() { std::signal(SIGTTIN, SIG_IGN); }

bool has_threads() { return true; }

bool errors_go_to_terminal() { return ::isatty(STDERR_FILENO) != 0; }

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

void set_variable(const char* name, const char* value) { ::setenv(name, value, 1); }

std::string user_name() { return variable("USER"); }

std::vector<Path> font_files() {
    std::error_code ignored;
    const Path programs = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
    return {"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
            programs / "../share/karst/web/font.ttf", "/usr/share/fonts/TTF/DejaVuSans.ttf"};
}

// A desktop keeps them in its log.
bool errors_go_unseen() { return false; }

bool is_desktop_program() { return false; }

bool may_have_display() { return !(variable("DISPLAY") + variable("WAYLAND_DISPLAY")).empty(); }

bool may_have_sound_card() { return ::access("/dev/snd", F_OK) == 0; }

void yield_to_main_thread() {
    const sched_param none{};
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &none);
    // Here each thread has its own, and starts with that of its maker, which may have yielded.
    const int wanted = ::getpriority(PRIO_PROCESS, static_cast<id_t>(::getpid())) + 8;
    ::setpriority(PRIO_PROCESS, 0, std::max(wanted, ::getpriority(PRIO_PROCESS, 0)));
}

std::string lan_address() {
    std::string found = "127.0.0.1";
    ifaddrs* all = nullptr;
    if (::getifaddrs(&all) != 0) return found;
    for (const ifaddrs* one = all; one != nullptr; one = one->ifa_next) {
        if (one->ifa_addr == nullptr || one->ifa_addr->sa_family != AF_INET ||
            (one->ifa_flags & (IFF_LOOPBACK | IFF_RUNNING)) != IFF_RUNNING)
            continue;
        std::array<char, INET_ADDRSTRLEN> text{};
        found = ::inet_ntop(AF_INET, &reinterpret_cast<const sockaddr_in*>(one->ifa_addr)->sin_addr,
                            text.data(), text.size());
        break;
    }
    ::freeifaddrs(all);
    return found;
}

void prefer_huge_pages(void* block, std::size_t bytes) {
    // A mapping that is advised only in part is split, and realloc could then not move it.
    const std::size_t header = reinterpret_cast<std::uintptr_t>(block) % ::getpagesize();
    ::madvise(static_cast<char*>(block) - header, header + bytes, MADV_HUGEPAGE);
}

std::size_t unacknowledged_bytes(std::intptr_t socket) {
    int bytes = 0;
    ::ioctl(static_cast<int>(socket), TIOCOUTQ, &bytes);
    return bytes;
}

std::string socket_failure() { return std::generic_category().message(errno); }

Alarm::Alarm() : handle_(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
    if (handle_ < 0) throw std::system_error(errno, std::generic_category(), "eventfd");
}

Alarm::~Alarm() { ::close(static_cast<int>(handle_)); }

void Alarm::wait(std::intptr_t socket, int milliseconds) const {
    std::array<pollfd, 2> sources{
        {{static_cast<int>(socket), POLLIN, 0}, {static_cast<int>(handle_), POLLIN, 0}}};
    ::poll(sources.data(), sources.size(), milliseconds);
    eventfd_t rings = 0;
    if (sources[1].revents != 0) ::eventfd_read(sources[1].fd, &rings);
}

void Alarm::ring() const { ::eventfd_write(static_cast<int>(handle_), 1); }

}  // namespace karst::os
#endif
