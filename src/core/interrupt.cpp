#include "core/interrupt.hpp"

#include <atomic>
#include <csignal>

namespace karst {
namespace {

std::atomic<bool> interrupted = false;

}  // namespace

void catch_interrupts() {
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction action {};
        ::sigaction(number, nullptr, &action);
        if (action.sa_handler == SIG_IGN) continue;  // As under nohup.
        action.sa_handler = [](int) { interrupted = true; };
        action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
        ::sigaction(number, &action, nullptr);
    }
}

bool is_interrupted() { return interrupted; }

}  // namespace karst
