#include "desktop/speakers.hpp"

#include <SDL.h>

#include <filesystem>

#include "os/os.hpp"

namespace karst {

Speakers::Speakers() {
    // With no sound card, ALSA fills standard error with complaints. The environment overrides
    // this.
    if (!os::may_have_sound_card()) SDL_SetHint(SDL_HINT_AUDIODRIVER, "pulseaudio");
    has_started_ = SDL_InitSubSystem(SDL_INIT_AUDIO) == 0;
    if (!has_started_) return;
    mixer_ = std::make_unique<Mixer>();
    const SDL_AudioSpec wanted{
        .freq = sample_rate,
        .format = AUDIO_F32SYS,
        .channels = 2,
        .samples = 512,
        .callback =
            [](void* mixer, Uint8* bytes, int count) {
                static_cast<Mixer*>(mixer)->render(
                    {reinterpret_cast<float*>(bytes), count / sizeof(float)});
            },
        .userdata = mixer_.get()};
    device_ = SDL_OpenAudioDevice(nullptr, 0, &wanted, nullptr, 0);
    if (device_ != 0) SDL_PauseAudioDevice(device_, 0);
}

Speakers::~Speakers() {
    if (device_ != 0) SDL_CloseAudioDevice(device_);
    if (has_started_) SDL_QuitSubSystem(SDL_INIT_AUDIO);
}

std::string Speakers::driver() const { return device_ != 0 ? SDL_GetCurrentAudioDriver() : ""; }

void Speakers::play(const Listener& listener, double volume, std::span<const Cue> cues,
                    std::span<const Talker> talkers) {
    if (device_ == 0) return;
    SDL_LockAudioDevice(device_);
    mixer_->listen(listener, volume);
    for (const Cue& cue : cues) mixer_->play(cue);
    for (const Talker& talker : talkers) mixer_->hear(talker);
    SDL_UnlockAudioDevice(device_);
}

}  // namespace karst
