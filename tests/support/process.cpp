#include "support/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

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
    pid_ = ::fork();
    if (pid_ == 0) {
        ::prctl(PR_SET_PDEATHSIG, SIGKILL);
        ::dup2(in[0], STDIN_FILENO);
        ::dup2(out[1], STDOUT_FILENO);
        ::dup2(err, STDERR_FILENO);
        for (const int number : {SIGPIPE, SIGINT, SIGHUP}) std::signal(number, SIG_DFL);
        if (launch.max_file_bytes) {
            const rlimit limit{*launch.max_file_bytes, *launch.max_file_bytes};
            ::setrlimit(RLIMIT_FSIZE, &limit);
        }
        ::execvp("env", pointers.data());
        ::_exit(127);
    }
    for (const int childs : {in[0], out[1], err}) ::close(childs);
    input_ = in[1];
    output_ = out[0];
}

Process::~Process() {
    if (pid_ != 0) {
        signal(SIGKILL);
        ::waitpid(pid_, nullptr, 0);
    }
    ::close(input_);
    ::close(output_);
}

void Process::send(std::string_view text) const {
    for (ssize_t sent = 0; !text.empty() && sent >= 0;
         text.remove_prefix(std::max<ssize_t>(sent, 0))) {
        sent = ::write(input_, text.data(), text.size());
    }
}

std::optional<std::string> Process::read_line() {
    std::string line;
    for (char c = 0;; line += c) {
        pollfd ready{output_, POLLIN, 0};
        if (::poll(&ready, 1, 60'000) == 0) signal(SIGKILL);  // It hangs.
        if (::read(output_, &c, 1) != 1) break;
        if (c == '\n') return line;
    }
    return std::nullopt;
}

void Process::signal(int number) const { ::kill(pid_, number); }

Outcome Process::finish() {
    ::close(std::exchange(input_, -1));
    std::string out;
    while (const auto line = read_line()) out += *line + '\n';
    int status = 0;
    ::waitpid(std::exchange(pid_, 0), &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), out,
            contents(folder_ / "err")};
}

Outcome karst_program(std::vector<std::string> arguments, std::string_view input,
                      std::vector<std::string> environment) {
    arguments.insert(arguments.begin(), KARST_PROGRAM);
    Process process({std::move(arguments), std::move(environment)});
    process.send(input);
    return process.finish();
}

bool is_installed(const std::string& program) {
    return Process({{"sh", "-c", "command -v \"$0\"", program}}).finish().status == 0;
}

}  // namespace karst
