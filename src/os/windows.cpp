#ifdef _WIN32
#include <winsock2.h>
// These need that one first.
#include <fcntl.h>
#include <io.h>
#include <iphlpapi.h>
#include <shellapi.h>
#include <windows.h>
#include <ws2tcpip.h>
// And this needs those.
#include <mmsystem.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "os/os.hpp"

namespace karst::os {
namespace {

std::string utf8(std::wstring_view text) {
    std::string bytes(text.size() * 3, '\0');
    bytes.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()),
                                     bytes.data(), static_cast<int>(bytes.size()), nullptr,
                                     nullptr));
    return bytes;
}

/// Sets errno from the last error.
bool fail() {
    switch (GetLastError()) {
        case ERROR_FILE_NOT_FOUND:
        case ERROR_PATH_NOT_FOUND:
        case ERROR_INVALID_NAME:
        case ERROR_DIRECTORY: errno = ENOENT; break;
        case ERROR_FILENAME_EXCED_RANGE: errno = ENAMETOOLONG; break;
        case ERROR_FILE_EXISTS:
        case ERROR_ALREADY_EXISTS: errno = EEXIST; break;
        case ERROR_ACCESS_DENIED:
        case ERROR_SHARING_VIOLATION: errno = EACCES; break;
        case ERROR_WRITE_PROTECT: errno = EROFS; break;
        case ERROR_DISK_FULL:
        case ERROR_HANDLE_DISK_FULL: errno = ENOSPC; break;
        default: errno = EIO;
    }
    return false;
}

HANDLE handle_of(int file) { return reinterpret_cast<HANDLE>(_get_osfhandle(file)); }

int open_shared(const Path& path, DWORD access, DWORD disposition) {
    const HANDLE handle =
        CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                    nullptr, disposition, FILE_ATTRIBUTE_NORMAL, nullptr);
    if (handle != INVALID_HANDLE_VALUE)
        return _open_osfhandle(reinterpret_cast<std::intptr_t>(handle), _O_BINARY | _O_NOINHERIT);
    fail();
    if (std::error_code ignored; errno == EACCES && std::filesystem::is_directory(path, ignored))
        errno = EISDIR;
    return -1;
}

unsigned at_most_a_call(std::size_t bytes) {
    return static_cast<unsigned>(std::min<std::size_t>(bytes, 1 << 24));
}

/// Once a key is pressed the read may begin, as only that echoes what is typed.
bool has_typed(HANDLE console) {
    std::vector<INPUT_RECORD> events(4096);
    DWORD count = 0;
    if (PeekConsoleInputW(console, events.data(), static_cast<DWORD>(events.size()), &count) == 0)
        return true;
    return std::any_of(events.begin(), events.begin() + count, [](const INPUT_RECORD& event) {
        return event.EventType == KEY_EVENT && event.Event.KeyEvent.bKeyDown != 0 &&
               event.Event.KeyEvent.uChar.UnicodeChar != 0;
    });
}

bool has_no_standard_error = false;

}  // namespace

int open_to_read(const Path& path) { return open_shared(path, GENERIC_READ, OPEN_EXISTING); }

int open_to_write(const Path& path) { return open_shared(path, GENERIC_WRITE, OPEN_EXISTING); }

// A file takes its folder's rights, which under the user's own folder are the user's alone.
int create(const Path& path, bool /*is_private*/) {
    return open_shared(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW);
}

int create_unnamed(const Path& /*folder*/, bool /*is_private*/) {
    errno = ENOTSUP;
    return -1;
}

bool name_file(int /*file*/, const Path& /*path*/) {
    errno = ENOTSUP;
    return false;
}

bool is_deleted(int file) {
    BY_HANDLE_FILE_INFORMATION about{};
    return GetFileInformationByHandle(handle_of(file), &about) == 0 || about.nNumberOfLinks == 0;
}

int copy_of_standard_input() { return _dup(0); }

void close(int file) { _close(file); }

bool wait_to_read(int file, int milliseconds) {
    const HANDLE handle = handle_of(file);
    const DWORD type = GetFileType(handle);
    for (const ULONGLONG end = GetTickCount64() + milliseconds; GetTickCount64() < end; Sleep(1)) {
        DWORD bytes = 0;
        if (type == FILE_TYPE_PIPE
                ? PeekNamedPipe(handle, nullptr, 0, nullptr, &bytes, nullptr) == 0 || bytes > 0
                : type != FILE_TYPE_CHAR || has_typed(handle))
            return true;
    }
    return false;
}

std::int64_t read(int file, std::span<char> bytes) {
    return _read(file, bytes.data(), at_most_a_call(bytes.size()));
}

std::int64_t write(int file, std::string_view bytes) {
    return _write(file, bytes.data(), at_most_a_call(bytes.size()));
}

bool seek(int file, std::uint64_t offset) {
    return _lseeki64(file, static_cast<std::int64_t>(offset), SEEK_SET) >= 0;
}

bool make_durable(int file) { return FlushFileBuffers(handle_of(file)) != 0 || fail(); }

bool try_lock(int file) {
    // A lock here bars others from its bytes, so it is on one that no file reaches.
    OVERLAPPED position{};
    position.OffsetHigh = 1U << 30U;
    return LockFileEx(handle_of(file), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0,
                      &position) != 0 ||
           GetLastError() != ERROR_LOCK_VIOLATION;
}

// Each handle has locks of its own.
void protect_locks(int /*file*/) {}

bool move_into_place(const Path& from, const Path& to, bool may_replace) {
    return MoveFileExW(from.c_str(), to.c_str(),
                       MOVEFILE_WRITE_THROUGH | (may_replace ? MOVEFILE_REPLACE_EXISTING : 0)) !=
               0 ||
           fail();
}

bool may_write(const Path& path) { return _waccess(path.c_str(), 2) == 0; }

std::optional<Path> user_folder(Folder /*which*/) {
    const Path folder = variable("APPDATA");
    return folder.is_absolute() ? std::optional(folder) : std::nullopt;
}

std::vector<std::string> start_program(int count, char** /*words*/) {
    has_no_standard_error = _get_osfhandle(2) < 0;
    // A write to a stream that was never opened would fail, and so does Wine's freopen of one.
    for (std::FILE* stream : {stdin, stdout, stderr}) {
        if (_fileno(stream) < 0 || _get_osfhandle(_fileno(stream)) < 0)
            stream->_file = _open("NUL", _O_RDWR | _O_BINARY);
    }
    // In a file or a pipe, the C library would hold it back until the end.
    std::setvbuf(stderr, nullptr, _IONBF, 0);
    SetConsoleOutputCP(CP_UTF8);
    SetConsoleCP(CP_UTF8);
    for (const int stream : {0, 1}) _setmode(stream, _O_BINARY);
    // Else no wait is shorter than 16 ms.
    timeBeginPeriod(1);
    wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
    if (wide == nullptr) throw std::bad_alloc();
    std::vector<std::string> words;
    for (int i = 1; i < count; ++i) words.push_back(utf8(wide[i]));
    LocalFree(wide);
    return words;
}

void on_interrupt(void (*handler)()) {
    static void (*chosen)() = nullptr;
    static std::atomic<bool> has_come = false;
    chosen = handler;
    SetConsoleCtrlHandler(
        [](DWORD event) -> BOOL {
            if (has_come.exchange(true) && event == CTRL_C_EVENT) return FALSE;
            chosen();
            // When its console closes, the program has only until this returns to save.
            if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
            return TRUE;
        },
        TRUE);
}

// A console has no background.
void keep_running_in_background() {}

bool has_threads() { return true; }

bool errors_go_to_terminal() {
    // The progress line needs the terminal's escape codes.
    const HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode = 0;
    return GetConsoleMode(console, &mode) != 0 &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

bool errors_go_unseen() { return has_no_standard_error; }

bool is_desktop_program() {
    const auto* image = reinterpret_cast<const char*>(GetModuleHandleW(nullptr));
    const auto* headers = reinterpret_cast<const IMAGE_NT_HEADERS*>(
        image + reinterpret_cast<const IMAGE_DOS_HEADER*>(image)->e_lfanew);
    return headers->OptionalHeader.Subsystem == IMAGE_SUBSYSTEM_WINDOWS_GUI;
}

std::string variable(const char* name) {
    const wchar_t* value = _wgetenv(Path(name).c_str());
    return value != nullptr ? utf8(value) : "";
}

void set_variable(const char* name, const char* value) { _putenv_s(name, value); }

std::string user_name() { return variable("USERNAME"); }

std::vector<Path> font_files() {
    const Path folder = Path(variable("WINDIR")) / "Fonts";
    std::wstring program(32768, L'\0');
    program.resize(GetModuleFileNameW(nullptr, program.data(), static_cast<DWORD>(program.size())));
    return {Path(program).parent_path() / "web/font.ttf", folder / "verdana.ttf",
            folder / "tahoma.ttf"};
}

bool may_have_display() { return true; }

bool may_have_sound_card() { return true; }

void yield_to_main_thread() { SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_BELOW_NORMAL); }

std::string lan_address() {
    std::vector<IP_ADAPTER_ADDRESSES> all(256);
    auto bytes = static_cast<ULONG>(std::span(all).size_bytes());
    if (GetAdaptersAddresses(AF_INET, 0, nullptr, all.data(), &bytes) != NO_ERROR)
        return "127.0.0.1";
    for (const IP_ADAPTER_ADDRESSES* one = all.data(); one != nullptr; one = one->Next) {
        if (one->OperStatus != IfOperStatusUp || one->IfType == IF_TYPE_SOFTWARE_LOOPBACK ||
            one->FirstUnicastAddress == nullptr)
            continue;
        std::array<char, INET_ADDRSTRLEN> text{};
        return inet_ntop(
            AF_INET,
            &reinterpret_cast<sockaddr_in*>(one->FirstUnicastAddress->Address.lpSockaddr)->sin_addr,
            text.data(), text.size());
    }
    return "127.0.0.1";
}

// Windows gives them only to a privileged user.
void prefer_huge_pages(void* /*block*/, std::size_t /*bytes*/) {}

std::size_t unacknowledged_bytes(std::intptr_t /*socket*/) { return 0; }

std::string socket_failure() { return std::system_category().message(WSAGetLastError()); }

Alarm::Alarm()
    : handle_(reinterpret_cast<std::intptr_t>(CreateEventW(nullptr, FALSE, FALSE, nullptr))) {
    if (handle_ == 0)
        throw std::system_error(static_cast<int>(GetLastError()), std::system_category(),
                                "CreateEvent");
}

Alarm::~Alarm() { CloseHandle(reinterpret_cast<HANDLE>(handle_)); }

void Alarm::wait(std::intptr_t socket, int milliseconds) const {
    // This sets the event at once if something has come already.
    WSAEventSelect(static_cast<SOCKET>(socket), reinterpret_cast<HANDLE>(handle_), FD_READ);
    WaitForSingleObject(reinterpret_cast<HANDLE>(handle_), static_cast<DWORD>(milliseconds));
}

void Alarm::ring() const { SetEvent(reinterpret_cast<HANDLE>(handle_)); }

}  // namespace karst::os
#endif
