// A disk that fails. KARST_DISK is "FIRST COUNT": that many of SQLite's writes and syncs fail, from
// the first. A write that fails leaves half of its bytes. There are also the faults "disk_full"
// and "disk_unreadable".
#include <atomic>
#include <cerrno>
#include <sstream>

#include "faults.hpp"

namespace {

bool fails() {
    static const std::pair<int, int> planned = [] {
        const char* given = std::getenv("KARST_DISK");
        std::pair<int, int> numbers;
        std::istringstream(given != nullptr ? given : "") >> numbers.first >> numbers.second;
        return numbers;
    }();
    static std::atomic<int> calls = 0;
    const int late = calls++ - planned.first;
    return late >= 0 && late < planned.second;
}

int failure(int code = EIO) {
    errno = code;
    return -1;
}

}  // namespace

ssize_t pwrite64(int file, const void* bytes, size_t count, off64_t offset) {
    if (holds("disk_full")) return failure(ENOSPC);
    if (!fails()) return REAL(pwrite64)(file, bytes, count, offset);
    REAL(pwrite64)(file, bytes, count / 2, offset);
    return failure();
}

ssize_t pread64(int file, void* bytes, size_t count, off64_t offset) {
    return holds("disk_unreadable") ? failure() : REAL(pread64)(file, bytes, count, offset);
}

int fdatasync(int file) { return fails() ? failure() : REAL(fdatasync)(file); }

int fsync(int file) { return fails() ? failure() : REAL(fsync)(file); }
