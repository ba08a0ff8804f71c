#include "support/process.hpp"

#include "os/os.hpp"

namespace karst {

Process::~Process() {
    if (process_ != 0) {
        kill();
        wait();
    }
    if (input_ >= 0) os::close(input_);
    os::close(output_);
}

void Process::send(std::string_view text) const {
    for (std::int64_t sent = 0; !text.empty() && (sent = os::write(input_, text)) >= 0;)
        text.remove_prefix(sent);
}

std::optional<std::string> Process::read_line() {
    std::string line;
    for (char c = 0; read(c); line += c) {
        if (c == '\n') return line;
    }
    return std::nullopt;
}

Outcome Process::finish() {
    os::close(std::exchange(input_, -1));
    std::string out;
    while (const auto line = read_line()) out += *line + '\n';
    const int status = wait();
    return {status, out, contents(folder_ / "err")};
}

Outcome karst_program(std::vector<std::string> arguments, std::string_view input,
                      std::vector<std::string> environment) {
    arguments.insert(arguments.begin(), KARST_PROGRAM);
    Process process({std::move(arguments), std::move(environment)});
    process.send(input);
    return process.finish();
}

}  // namespace karst
