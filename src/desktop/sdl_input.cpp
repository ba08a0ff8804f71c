#include "desktop/sdl_input.hpp"

#include <SDL.h>
#include "input/window_thread.hpp"

namespace karst {

using enum Control::Device;

// If gamepads cannot start, the keyboard and mouse still work.
SdlInput::SdlInput() { SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER); }

SdlInput::~SdlInput() { SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER); }

void SdlInput::poll() {
    WindowThread::pump();
    for (SDL_Event event;
         SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT) > 0;)
        handle(event);
}

void SdlInput::rumble(float strength, double seconds) {
    const auto level = static_cast<Uint16>(strength * 0xffff);
    for (int i = 0; i < SDL_NumJoysticks(); ++i) {
        if (SDL_GameController* pad =
                SDL_GameControllerFromInstanceID(SDL_JoystickGetDeviceInstanceID(i)))
            // A motor needs a while to spin up.
            SDL_GameControllerRumble(pad, level / 2, level,
                                     static_cast<Uint32>(std::max(seconds, 0.06) * 1000));
    }
}

void SdlInput::handle(const SDL_Event& event) {
    constexpr auto press = InputEvent::Kind::press;
    switch (event.type) {
        case SDL_QUIT: add({InputEvent::Kind::quit}); break;
        case SDL_KEYDOWN:
        case SDL_KEYUP: {
            const InputEvent stroke{
                .kind = event.key.repeat != 0 ? InputEvent::Kind::repeat : press,
                .control = {key, event.key.keysym.scancode},
                .ctrl = (event.key.keysym.mod & KMOD_CTRL) != 0,
                .shift = (event.key.keysym.mod & KMOD_SHIFT) != 0};
            event.key.repeat != 0 ? add(stroke) : change(stroke, event.type == SDL_KEYDOWN);
            break;
        }
        case SDL_TEXTINPUT: add({.kind = InputEvent::Kind::text, .text = event.text.text}); break;
        case SDL_MOUSEMOTION:
            move_pointer({event.motion.x, event.motion.y});
            add({.kind = InputEvent::Kind::motion,
                 .motion = {event.motion.xrel, event.motion.yrel}});
            break;
        case SDL_MOUSEBUTTONDOWN:
        case SDL_MOUSEBUTTONUP:
            change({press, {mouse, event.button.button}}, event.type == SDL_MOUSEBUTTONDOWN);
            break;
        case SDL_MOUSEWHEEL:
            for (const bool down : {event.wheel.y != 0, false})
                change({press, {wheel, event.wheel.y > 0 ? 1 : -1}}, down);
            break;
        case SDL_CONTROLLERDEVICEADDED: SDL_GameControllerOpen(event.cdevice.which); break;
        case SDL_CONTROLLERDEVICEREMOVED:
            SDL_GameControllerClose(SDL_GameControllerFromInstanceID(event.cdevice.which));
            release_pad();
            break;
        case SDL_CONTROLLERBUTTONDOWN:
        case SDL_CONTROLLERBUTTONUP:
            if (event.cbutton.button < SDL_CONTROLLER_BUTTON_MAX)
                change({press, {pad_button, event.cbutton.button}},
                       event.type == SDL_CONTROLLERBUTTONDOWN);
            break;
        case SDL_CONTROLLERAXISMOTION: {
            const double value = event.caxis.value / 32767.0;
            if (event.caxis.axis < axis_count) {
                tilt(event.caxis.axis, value);
            } else if (value > 0.5 || value < 0.3) {  // The gap keeps a trigger from chattering.
                change({press, {pad_trigger, event.caxis.axis}}, value > 0.5);
            }
            break;
        }
        default: break;
    }
}

}  // namespace karst
