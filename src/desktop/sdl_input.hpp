#pragma once
#include "input/input.hpp"

union SDL_Event;

namespace karst {

/// The keyboard, the mouse and every gamepad.
class SdlInput final : public Input {
public:
    SdlInput();
    ~SdlInput() override;
    SdlInput(const SdlInput&) = delete;
    SdlInput& operator=(const SdlInput&) = delete;

    /// Shakes every gamepad that can. `strength` is 0 to 1.
    static void rumble(float strength, double seconds);

private:
    void poll() override;
    void handle(const SDL_Event& event);
};

}  // namespace karst
