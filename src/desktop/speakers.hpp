#pragma once
#include <memory>

#include "sound/mixer.hpp"

namespace karst {

/// The default audio device, for the main thread. Without one it does nothing, and says nothing.
class Speakers final : public AudioOutput {
public:
    Speakers();
    ~Speakers();
    Speakers(const Speakers&) = delete;
    Speakers& operator=(const Speakers&) = delete;

    /// The name of the system that plays the sound; empty if there is none.
    [[nodiscard]] std::string driver() const;
    void play(const Listener& listener, double volume, std::span<const Cue> cues,
              std::span<const Talker> talkers) override;

private:
    std::unique_ptr<Mixer> mixer_;  ///< SDL's audio thread uses it, under the device's lock.
    bool has_started_ = false;
    std::uint32_t device_ = 0;
};

}  // namespace karst
