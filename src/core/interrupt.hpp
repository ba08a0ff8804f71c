// Lets a program that holds a world save it before Ctrl-C, a hang-up or a termination ends it.
#pragma once

namespace karst {

/// From now on those only set `is_interrupted`, though a second Ctrl-C ends the program.
void catch_interrupts();
[[nodiscard]] bool is_interrupted();
/// As if one had come. Any thread may call it.
void interrupt();

}  // namespace karst
