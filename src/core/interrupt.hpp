// Lets a program that holds a world save it before Ctrl-C, a hang-up or a termination ends it.
#pragma once

namespace karst {

/// From now on the first such signal only sets `is_interrupted`; a second ends the program.
void catch_interrupts();
[[nodiscard]] bool is_interrupted();

}  // namespace karst
