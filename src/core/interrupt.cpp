#include "core/interrupt.hpp"

#include <atomic>

#include "os/os.hpp"

namespace karst {
namespace {

std::atomic<bool> interrupted = false;

}  // namespace

void catch_interrupts() { os::on_interrupt(interrupt); }

void interrupt() { interrupted = true; }

bool is_interrupted() { return interrupted; }

}  // namespace karst
