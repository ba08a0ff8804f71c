#pragma once
#include <array>
#include <optional>
#include <span>

#include "sound/synth.hpp"
#include "voxel/pose.hpp"

namespace karst {

/// A sound that is to start.
struct Cue {
    Sound sound;
    std::optional<Vec3> position;  ///< Without one it is in the listener's head.
    double gain = 1, pitch = 1;
};

struct Listener {
    Pose head;
    double echo = 0;  ///< From 0 in the open to 1 in a cave.
    bool is_submerged = false;
};

/// Where a game's sounds go.
class AudioOutput {
public:
    /// Once a frame.
    virtual void play(const Listener& listener, double volume, std::span<const Cue> cues) = 0;

protected:
    ~AudioOutput() = default;
};

/// Places sounds round a listener in stereo: by loudness, by the delay between the ears, and by the
/// dullness of what the head shades. For one thread at a time; once made, it never allocates.
class Mixer {
public:
    static constexpr std::size_t max_voices = 48;
    static constexpr double hearing_metres = 80;

    Mixer();

    /// Past the limit of voices, the one that has played longest gives way.
    void play(const Cue& cue);
    void listen(const Listener& listener, double volume = 1) {
        listener_ = listener;
        volume_ = volume;
    }
    /// Left and right in turn, within -1 to 1.
    void render(std::span<float> stereo);

private:
    static constexpr std::size_t takes = 4, block = 256;

    struct Ear {
        double gain = 0, lag = 0;  ///< The lag is in samples.
        double clarity = 1;        ///< The coefficient of a one-pole low-pass filter.
    };
    struct Voice {
        Cue cue;
        const std::vector<float>* samples;
        double cursor = 0;
        std::array<Ear, 2> ears;
        std::array<double, 2> filtered{};
    };
    struct Delay {
        std::vector<float> line;
        std::size_t at = 0;
        float damped = 0;
    };

    [[nodiscard]] Ear ear_for(const Cue& cue, std::size_t side) const;
    void mix(Voice& voice, std::span<float> stereo, std::span<float> to_echo) const;
    void add_echo(std::span<float> stereo, std::span<const float> to_echo);

    std::array<std::vector<std::vector<float>>, sound_count> sounds_;
    std::size_t next_take_ = 0;
    std::vector<Voice> voices_;
    Listener listener_;
    double volume_ = 1;
    std::array<Delay, 4> delays_;
};

}  // namespace karst
