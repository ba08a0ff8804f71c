// Emscripten, as far as the library and the game need. Its files are in memory, and no other
// process sees them.
#ifdef __EMSCRIPTEN__
#include <emscripten/threading.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/os.hpp"

namespace karst::os {

int open_to_read(const Path& path) { return ::open(path.c_str(), O_RDONLY); }
int open_to_write(const Path& path) { return ::open(path.c_str(), O_WRONLY); }
int create(const Path& path, bool /*is_private*/) {
    return ::open(path.c_str(), O_RDWR | O_CREAT | O_EXCL, 0600);
}
int create_unnamed(const Path& /*folder*/, bool /*is_private*/) { return errno = ENOTSUP, -1; }
bool name_file(int /*file*/, const Path& /*path*/) { return errno = ENOTSUP, false; }
bool is_deleted(int /*file*/) { return false; }
int copy_of_standard_input() { return errno = ENOTSUP, -1; }
void close(int file) { ::close(file); }

bool wait_to_read(int /*file*/, int /*milliseconds*/) { return true; }
std::int64_t read(int file, std::span<char> bytes) {
    return ::read(file, bytes.data(), bytes.size());
}
std::int64_t write(int file, std::string_view bytes) {
    return ::write(file, bytes.data(), bytes.size());
}
bool seek(int file, std::uint64_t offset) {
    return ::lseek(file, static_cast<off_t>(offset), SEEK_SET) >= 0;
}
bool make_durable(int /*file*/) { return true; }
bool try_lock(int /*file*/) { return true; }
void protect_locks(int /*file*/) {}

bool move_into_place(const Path& from, const Path& to, bool may_replace) {
    if (!may_replace && ::access(to.c_str(), F_OK) == 0) return errno = EEXIST, false;
    return ::rename(from.c_str(), to.c_str()) == 0;
}
bool may_write(const Path& path) { return ::access(path.c_str(), W_OK) == 0; }

bool has_threads() { return emscripten_has_threading_support() != 0; }
std::optional<Path> user_folder(Folder /*which*/) { return "/home"; }
// The page puts it there before a headset needs it.
std::vector<Path> font_files() { return {"/home/font.ttf"}; }
std::string variable(const char* /*name*/) { return {}; }
void yield_to_main_thread() {}
void prefer_huge_pages(void* /*block*/, std::size_t /*bytes*/) {}

}  // namespace karst::os
#endif
