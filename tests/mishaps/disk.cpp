// A disk that fails. KARST_DISK is "FIRST COUNT": that many of SQLite's writes and syncs fail, from
// the first. A write that fails leaves half of its bytes.
#include <atomic>
#include <cerrno>
#include <sstream>

#include "mishaps.hpp"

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

int failure() {
    errno = EIO;
    return -1;
}

}  // namespace

ssize_t pwrite64(int file, const void* bytes, size_t count, off64_t offset) {
    if (!fails()) return REAL(pwrite64)(file, bytes, count, offset);
    REAL(pwrite64)(file, bytes, count / 2, offset);
    return failure();
}

int fdatasync(int file) { return fails() ? failure() : REAL(fdatasync)(file); }

int fsync(int file) { return fails() ? failure() : REAL(fsync)(file); }
