#include "desktop/sdl_microphone.hpp"

#include <SDL.h>

#include "core/error.hpp"
#include "sound/synth.hpp"

namespace karst {

void SdlMicrophone::close() {
    if (device_ != 0) SDL_CloseAudioDevice(std::exchange(device_, 0));
}

std::vector<float> SdlMicrophone::record(bool is_wanted) {
    if (!is_wanted) {
        close();
        return {};
    }
    if (device_ == 0) {
        const SDL_AudioSpec wanted{
            .freq = sample_rate, .format = AUDIO_F32SYS, .channels = 1, .samples = 480};
        device_ = SDL_OpenAudioDevice(nullptr, 1, &wanted, nullptr, 0);
        SDL_PauseAudioDevice(device_, 0);
    }
    if (device_ == 0 || SDL_GetAudioDeviceStatus(device_) == SDL_AUDIO_STOPPED) {
        close();
        throw Error({}, "no microphone can be opened",
                    "plug one in, and make it the system's default");
    }
    std::vector<float> samples(SDL_GetQueuedAudioSize(device_) / sizeof(float));
    SDL_DequeueAudio(device_, samples.data(), static_cast<Uint32>(samples.size() * sizeof(float)));
    return samples;
}

}  // namespace karst
