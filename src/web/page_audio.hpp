#pragma once
#include "sound/microphone.hpp"
#include "sound/mixer.hpp"

namespace karst {

/// Sound that the page asks for a little ahead of time, and that it records. For the main thread.
class PageAudio final : public AudioOutput, public Microphone {
public:
    void play(const Listener& listener, double volume, std::span<const Cue> cues,
              std::span<const Talker> talkers) override {
        if (!mixer_) return;
        mixer_->listen(listener, volume);
        for (const Cue& cue : cues) mixer_->play(cue);
        for (const Talker& talker : talkers) mixer_->hear(talker);
    }
    /// The next samples, left and right in turn, which last until the next call. Nothing is heard
    /// before the first, since a browser is silent until the player has pressed something.
    [[nodiscard]] std::span<const float> render(std::size_t frames) {
        if (!mixer_) mixer_.emplace();
        samples_.resize(2 * frames);
        mixer_->render(samples_);
        return samples_;
    }

    /// The page opens and closes the device, by the HUD.
    [[nodiscard]] std::vector<float> record(bool /*is_wanted*/) override {
        return std::exchange(recorded_, {});
    }
    /// For the page to fill at once.
    [[nodiscard]] std::span<float> room_to_record(std::size_t frames) {
        if (recorded_.size() > sample_rate) recorded_.clear();
        recorded_.resize(recorded_.size() + frames);
        return std::span(recorded_).last(frames);
    }

private:
    std::optional<Mixer> mixer_;
    std::vector<float> samples_, recorded_;
};

}  // namespace karst
