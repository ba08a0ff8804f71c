#pragma once
#include <array>
#include <optional>
#include <span>

#include "sound/jitter_buffer.hpp"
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
    double room_metres = 12;  ///< The mean distance to the walls, which spaces the echoes.
};

/// A friend who is speaking.
struct Talker {
    std::size_t id;  ///< The same from frame to frame.
    Vec3 mouth;
    double clearness = 1;               ///< Towards 0 behind rock or water.
    std::vector<SpeechPacket> packets;  ///< That have come since the last frame.
};

/// Where a game's sounds go.
class AudioOutput {
public:
    /// Once a frame.
    virtual void play(const Listener& listener, double volume, std::span<const Cue> cues,
                      std::span<const Talker> talkers) = 0;

protected:
    ~AudioOutput() = default;
};

/// Places sounds round a listener in stereo: by loudness, by the delay between the ears, and by the
/// dullness of what the head shades. For one thread at a time; once made, it never allocates.
class Mixer {
public:
    static constexpr std::size_t max_voices = 48, max_talkers = 8;
    static constexpr double hearing_metres = 80;

    Mixer();

    /// Past the limit of voices, the one that has played longest gives way.
    void play(const Cue& cue);
    /// Past the limit of talkers, a new one is not heard until another falls silent.
    void hear(const Talker& talker);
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
        double full_metres = 2;  ///< Within which it gets no louder.
        double range = hearing_metres, clearness = 1;
    };
    struct Speech {
        static constexpr std::size_t history = 40;  ///< Samples, for the ear that lags.

        std::size_t id = 0;
        JitterBuffer buffer;
        std::vector<float> samples = std::vector<float>(history + block);
        Voice voice{.cue = {}, .samples = &samples, .full_metres = 5, .range = earshot_metres};
    };
    struct Delay {
        std::vector<float> line;
        std::size_t at = 0;
        float damped = 0;
    };

    [[nodiscard]] Ear ear_for(const Voice& voice, std::size_t side) const;
    void mix(Voice& voice, std::span<float> stereo, std::span<float> to_echo) const;
    void mix(Speech& speech, std::span<float> stereo, std::span<float> to_echo) const;
    void add_echo(std::span<float> stereo, std::span<const float> to_echo);

    std::array<std::vector<std::vector<float>>, sound_count> sounds_;
    std::size_t next_take_ = 0;
    std::vector<Voice> voices_;
    Listener listener_;
    double volume_ = 1;
    std::vector<Speech> speeches_ = std::vector<Speech>(max_talkers);
    std::array<Delay, 4> delays_;
    double delay_scale_ = 0;  ///< The part of each delay line that is in use; 0 at first.
};

}  // namespace karst
