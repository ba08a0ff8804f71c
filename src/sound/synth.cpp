#include "sound/synth.hpp"

#include <cmath>
#include <numbers>

#include "voxel/random.hpp"

namespace karst {
namespace {

constexpr double dt = 1.0 / sample_rate, full_turn = 2 * std::numbers::pi;

/// Times are in seconds, and pitches in hertz. Each part falls to 1/e in `decay`.
class Track {
public:
    explicit Track(std::uint64_t seed) : random(seed) {}

    /// A sine whose pitch glides from `from` towards `to`.
    void tone(double start, double from, double to, double decay, double gain) {
        double phase = 0;
        add(start, 0.002, decay, gain, [&](double t) {
            return std::sin(phase += full_turn * dt * (to + (from - to) * std::exp(-t / decay)));
        });
    }

    void bell(double start, double pitch, double decay, double gain) {
        tone(start, pitch, pitch, decay, gain);
        tone(start, pitch * 2.01, pitch * 2.01, decay / 2, gain * 0.35);
        tone(start, pitch * 4.2, pitch * 4.2, decay / 5, gain * 0.15);
    }

    /// Noise in a band round `pitch`, through a state-variable filter.
    void noise(double start, double pitch, double attack, double decay, double gain) {
        const double f = 2 * std::sin(full_turn / 2 * pitch * dt);
        double low = 0, band = 0;
        add(start, attack, decay, gain / std::sqrt(f), [&](double) {
            band += f * (random.real(-1, 1) - (low += f * band) - band);
            return band;
        });
    }

    /// Small stones, scattered through `seconds` and thinning out.
    void grit(int count, double seconds, double gain) {
        for (int i = 0; i < count; ++i) {
            const double part = random.real(), pitch = random.real(1200, 4500);
            noise(seconds * part * part, pitch, 0.0005, 0.006, gain * (1 - 0.7 * part));
        }
    }

    void bubble(double start, double pitch, double gain) {
        tone(start, pitch, pitch * 2.2, 0.018, gain);
    }

    Random random;
    std::vector<float> samples;

private:
    template <class Wave>
    void add(double start, double attack, double decay, double gain, Wave wave) {
        constexpr double decays_heard = 7;
        const auto first = static_cast<std::size_t>(start / dt),
                   count = static_cast<std::size_t>((attack + decays_heard * decay) / dt);
        samples.resize(std::max(samples.size(), first + count));
        const double falloff = std::exp(-dt / decay);
        double level = gain;
        for (std::size_t i = 0; i < count; ++i) {
            const double t = static_cast<double>(i) * dt;
            samples[first + i] +=
                static_cast<float>(wave(t) * (t < attack ? gain* t / attack : level *= falloff));
        }
    }
};

}  // namespace

std::vector<float> synthesize(Sound sound, int take) {
    Track track(derive_seed(static_cast<std::uint64_t>(sound), take));
    const double variation = track.random.real(0.85, 1.15);
    switch (sound) {
        case Sound::step:
            track.tone(0, 130 * variation, 60, 0.02, 0.2);
            track.noise(0.004, 700 * variation, 0.008, 0.025, 0.12);
            track.grit(7, 0.11, 0.07);
            break;
        case Sound::splash:
            track.noise(0, 900 * variation, 0.09, 0.1, 0.1);
            for (int i = 0; i < 6; ++i)
                track.bubble(0.05 + 0.06 * i * variation, track.random.real(250, 600), 0.06);
            break;
        case Sound::dig:
            track.tone(0, 190 * variation, 70, 0.03, 0.35);
            track.noise(0, 1100 * variation, 0.002, 0.04, 0.3);
            track.grit(18, 0.3, 0.2);
            break;
        case Sound::place:
            track.tone(0, 240 * variation, 110, 0.025, 0.45);
            track.noise(0, 500 * variation, 0.001, 0.015, 0.3);
            break;
        case Sound::blast:
            track.tone(0, 110 * variation, 32, 0.22, 0.8);
            track.noise(0, 150, 0.004, 0.3, 0.6);
            track.noise(0, 1400, 0.001, 0.07, 0.5);
            track.grit(70, 1.6, 0.14);
            break;
        case Sound::drip:
            track.noise(0, 4000, 0.0003, 0.001, 0.1);
            track.bubble(0.008, 800 * variation * variation, 0.3);
            break;
        case Sound::flare:
            track.noise(0, 600, 0.002, 0.02, 0.25);
            track.noise(0.02, 4200 * variation, 0.04, 0.16, 0.14);
            break;
        case Sound::pulse: track.bell(0, 880, 0.022, 0.16); break;
        case Sound::chime:
            for (const auto& [start, ratio] :
                 {std::pair{0.0, 1.0}, {0.07, 1.25}, {0.14, 1.5}, {0.21, 2.0}})
                track.bell(start, 1046.5 * ratio, 0.16, 0.2);
            break;
        case Sound::fanfare:
            // Semitones above the G over middle C, and the beats that they fall on.
            for (const auto& [note, beat] : {std::pair{0, 0},
                                             {5, 1},
                                             {9, 2},
                                             {12, 3},
                                             {9, 5},
                                             {12, 6},
                                             {17, 8},
                                             {9, 8},
                                             {5, 8},
                                             {-7, 8}})
                track.bell(0.14 * beat, 392 * std::exp2(note / 12.0), beat == 8 ? 0.4 : 0.16, 0.2);
            break;
        // These two swell and fade, so that they overlap into one sound.
        case Sound::stream:
            track.noise(0, 1700 * variation, 0.35, 0.16, 0.05);
            for (int i = 0; i < 45; ++i) {
                const double start = track.random.real(0, 0.9), size = track.random.real();
                track.bubble(start, 350 + 1500 * size * size, 0.06 * (1.2 - size));
            }
            break;
        case Sound::waterfall:
            for (const double pitch : {160, 600, 2400})
                track.noise(0, pitch * variation, 0.35, 0.2, 0.1);
            break;
        case Sound::ping:
            track.bell(0, 660, 0.05, 0.2);
            track.bell(0.09, 990, 0.08, 0.2);
            break;
    }
    for (float& sample : track.samples) sample = std::tanh(sample);
    return std::move(track.samples);
}

}  // namespace karst
