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
        // Supervisors may send the others twice at once.
        action.sa_flags = static_cast<int>(SA_RESTART | (number == SIGINT ? SA_RESETHAND : 0));
        ::sigaction(number, &action, nullptr);
    }
}

void interrupt() { interrupted = true; }

bool is_interrupted() { return interrupted; }

}  // namespace karst
