#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>

#undef near
#undef far

#include "os/os.hpp"
#include "support/process.hpp"

namespace karst {
namespace {

/// As the C library parts a command line again.
std::wstring quoted(const std::string& word) {
    std::wstring text = L"\"";
    std::size_t slashes = 0;
    for (const wchar_t c : Path(word).wstring()) {
        if (c == L'"') text.append(slashes + 1, L'\\');
        slashes = c == L'\\' ? slashes + 1 : 0;
        text += c;
    }
    return text.append(slashes, L'\\') + L"\" ";
}

/// Later ones of a name are ignored.
std::wstring environment_with(const std::vector<std::string>& more) {
    std::wstring block;
    for (auto entry = more.rbegin(); entry != more.rend(); ++entry)
        block += Path(*entry).wstring() + L'\0';
    wchar_t* own = GetEnvironmentStringsW();
    for (const wchar_t* entry = own; *entry != 0; entry += std::wcslen(entry) + 1)
        block += std::wstring(entry) + L'\0';
    FreeEnvironmentStringsW(own);
    return block;
}

HANDLE inheritable(int file) {
    auto* handle = reinterpret_cast<HANDLE>(_get_osfhandle(file));
    SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    return handle;
}

}  // namespace

Process::Process(const Launch& launch) {
    std::array<int, 2> in{}, out{};
    for (auto* pipe : {&in, &out})
        KARST_ASSERT(_pipe(pipe->data(), 1 << 16, _O_BINARY | _O_NOINHERIT) == 0);
    const int err = os::create(folder_ / "err", true);
    STARTUPINFOW start{.cb = sizeof start,
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdInput = inheritable(in[0]),
                       .hStdOutput = inheritable(out[1]),
                       .hStdError = inheritable(err)};
    std::wstring line, environment = environment_with(launch.environment);
    for (const std::string& word : launch.words) line += quoted(word);
    PROCESS_INFORMATION made{};
    KARST_ASSERT(CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE,
                                CREATE_UNICODE_ENVIRONMENT, environment.data(), nullptr, &start,
                                &made) != 0);
    CloseHandle(made.hThread);
    process_ = reinterpret_cast<std::intptr_t>(made.hProcess);
    for (const int childs : {in[0], out[1], err}) os::close(childs);
    input_ = in[1];
    output_ = out[0];
}

bool Process::read(char& byte) const {
    if (!os::wait_to_read(output_, 60'000)) kill();  // It hangs.
    return os::read(output_, {&byte, 1}) == 1;
}

void Process::signal(int /*number*/) const { KARST_ASSERT(!"a signal on Windows"); }

void Process::kill() const { TerminateProcess(reinterpret_cast<HANDLE>(process_), 137); }

int Process::wait() {
    auto* handle = reinterpret_cast<HANDLE>(std::exchange(process_, 0));
    DWORD status = 0;
    WaitForSingleObject(handle, INFINITE);
    GetExitCodeProcess(handle, &status);
    CloseHandle(handle);
    return static_cast<int>(status);
}

bool is_installed(const std::string& program) {
    return SearchPathW(nullptr, Path(program).c_str(), L".exe", 0, nullptr, nullptr) != 0;
}

}  // namespace karst
#endif
