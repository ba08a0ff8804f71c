#include "desktop/input.hpp"

#include <SDL.h>

#include <algorithm>
#include <glm/geometric.hpp>

namespace karst {

using enum Control::Device;

// If gamepads cannot start, the keyboard and mouse still work.
Input::Input() { SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER); }

Input::~Input() { SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER); }

std::vector<InputEvent> Input::poll() {
    tapped_.clear();
    std::vector<InputEvent> events;
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) handle(event, events);
    return events;
}

void Input::rumble(float strength, double seconds) {
    const auto level = static_cast<Uint16>(strength * 0xffff);
    for (int i = 0; i < SDL_NumJoysticks(); ++i) {
        if (SDL_GameController* pad =
                SDL_GameControllerFromInstanceID(SDL_JoystickGetDeviceInstanceID(i)))
            // A motor needs a while to spin up.
            SDL_GameControllerRumble(pad, level / 2, level,
                                     static_cast<Uint32>(std::max(seconds, 0.06) * 1000));
    }
}

void Input::change(Control control, bool down, std::vector<InputEvent>& events) {
    if (!down) {
        held_.erase(control);
    } else if (held_.insert(control).second) {
        tapped_.insert(control);
        events.push_back({InputEvent::Kind::press, control});
    }
}

void Input::handle(const SDL_Event& event, std::vector<InputEvent>& events) {
    switch (event.type) {
        case SDL_QUIT: events.push_back({InputEvent::Kind::quit}); break;
        case SDL_KEYDOWN:
        case SDL_KEYUP: {
            const Control control{key, event.key.keysym.scancode};
            if (event.key.repeat != 0) events.push_back({InputEvent::Kind::repeat, control});
            change(control, event.type == SDL_KEYDOWN, events);
            break;
        }
        case SDL_TEXTINPUT:
            events.push_back({.kind = InputEvent::Kind::text, .text = event.text.text});
            break;
        case SDL_MOUSEMOTION:
            pointer_ = {event.motion.x, event.motion.y};
            events.push_back({.kind = InputEvent::Kind::motion,
                              .motion = {event.motion.xrel, event.motion.yrel}});
            break;
        case SDL_MOUSEBUTTONDOWN:
        case SDL_MOUSEBUTTONUP:
            change({mouse, event.button.button}, event.type == SDL_MOUSEBUTTONDOWN, events);
            break;
        case SDL_MOUSEWHEEL:
            for (const bool down : {event.wheel.y != 0, false})
                change({wheel, event.wheel.y > 0 ? 1 : -1}, down, events);
            break;
        case SDL_CONTROLLERDEVICEADDED: SDL_GameControllerOpen(event.cdevice.which); break;
        case SDL_CONTROLLERDEVICEREMOVED:
            SDL_GameControllerClose(SDL_GameControllerFromInstanceID(event.cdevice.which));
            axes_ = {};
            std::erase_if(held_, [](Control control) { return control.device >= pad_button; });
            break;
        case SDL_CONTROLLERBUTTONDOWN:
        case SDL_CONTROLLERBUTTONUP:
            if (event.cbutton.button < SDL_CONTROLLER_BUTTON_MAX)
                change({pad_button, event.cbutton.button}, event.type == SDL_CONTROLLERBUTTONDOWN,
                       events);
            break;
        case SDL_CONTROLLERAXISMOTION: {
            const double value = event.caxis.value / 32767.0;
            if (event.caxis.axis < axes_.size()) {
                axes_[event.caxis.axis] = value;
            } else if (value > 0.5 || value < 0.3) {  // The gap keeps a trigger from chattering.
                change({pad_trigger, event.caxis.axis}, value > 0.5, events);
            }
            break;
        }
        default: break;
    }
}

glm::dvec2 Input::stick(std::size_t first_axis) const {
    constexpr double dead_zone = 0.18;
    const glm::dvec2 raw(axes_[first_axis], axes_[first_axis + 1]);
    const double tilt = glm::length(raw);
    return tilt <= dead_zone ? glm::dvec2(0)
                             : raw / tilt * std::min((tilt - dead_zone) / (1 - dead_zone), 1.0);
}

}  // namespace karst
