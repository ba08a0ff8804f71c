#ifndef _WIN32
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "support/process.hpp"

namespace karst {

Process::Process(const Launch& launch) {
    std::signal(SIGPIPE, SIG_IGN);
    std::vector<std::string> words = {"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY"};
    words.insert(words.end(), launch.environment.begin(), launch.environment.end());
    words.insert(words.end(), launch.words.begin(), launch.words.end());
    std::vector<char*> pointers;
    for (std::string& word : words) pointers.push_back(word.data());
    pointers.push_back(nullptr);

    std::array<int, 2> in{}, out{};
    KARST_ASSERT(::pipe2(in.data(), O_CLOEXEC) == 0 && ::pipe2(out.data(), O_CLOEXEC) == 0);
    const int err = ::open((folder_ / "err").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    process_ = ::fork();
    if (process_ == 0) {
        ::prctl(PR_SET_PDEATHSIG, SIGKILL);
        ::dup2(in[0], STDIN_FILENO);
        ::dup2(out[1], STDOUT_FILENO);
        ::dup2(err, STDERR_FILENO);
        for (const int number : {SIGPIPE, SIGINT, SIGHUP}) std::signal(number, SIG_DFL);
        for (const auto& [what, bytes] : {std::pair(RLIMIT_FSIZE, launch.max_file_bytes),
                                          {RLIMIT_AS, launch.max_memory_bytes}}) {
            const rlimit limit{bytes.value_or(0), bytes.value_or(0)};
            if (bytes) ::setrlimit(what, &limit);
        }
        ::execvp("env", pointers.data());
        ::_exit(127);
    }
    for (const int childs : {in[0], out[1], err}) ::close(childs);
    input_ = in[1];
    output_ = out[0];
}

bool Process::read(char& byte) const {
    pollfd ready{output_, POLLIN, 0};
    if (::poll(&ready, 1, 60'000) == 0) kill();  // It hangs.
    return ::read(output_, &byte, 1) == 1;
}

void Process::signal(int number) const {
    // Once it has been waited for, its 0 would name the whole process group.
    if (process_ != 0) ::kill(static_cast<pid_t>(process_), number);
}

void Process::kill() const { signal(SIGKILL); }

int Process::wait() {
    int status = 0;
    ::waitpid(static_cast<pid_t>(std::exchange(process_, 0)), &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

bool is_installed(const std::string& program) {
    return Process({{"sh", "-c", "command -v \"$0\"", program}}).finish().status == 0;
}

}  // namespace karst
#endif
