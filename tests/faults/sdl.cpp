// A window that is being dragged. Windows does not return from pumping events until it is let go.
#include <fstream>

#include "faults.hpp"

extern "C" void SDL_PumpEvents() {
    if (holds("window-dragged")) std::ofstream(file_of("dragging")).close();
    while (holds("window-dragged")) ::usleep(1000);
    REAL(SDL_PumpEvents)();
}
