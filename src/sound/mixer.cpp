#include "sound/mixer.hpp"

#include <algorithm>

namespace karst {
namespace {

constexpr double head_lag = 0.00065 * sample_rate;        ///< Between the ears, from one side.
constexpr double smallest_room = 1.5, largest_room = 24;  ///< Metres.

double sample_at(const std::vector<float>& samples, double position) {
    if (position < 0 || position + 1 >= static_cast<double>(samples.size())) return 0;
    const auto whole = static_cast<std::size_t>(position);
    return std::lerp(double{samples[whole]}, double{samples[whole + 1]},
                     position - static_cast<double>(whole));
}

}  // namespace

Mixer::Mixer() {
    for (std::size_t i = 0; i < sound_count; ++i) {
        // Notes are always the same; noises would tire the ear if they were.
        const auto sound = static_cast<Sound>(i);
        for (std::size_t take = 0; take < (sound >= Sound::pulse ? 1 : takes); ++take)
            sounds_[i].push_back(synthesize(sound, static_cast<int>(take)));
    }
    voices_.reserve(max_voices);
    // Primes, so that their echoes do not line up.
    constexpr std::array<std::size_t, 4> lengths = {5297, 6947, 8783, 11689};
    for (std::size_t i = 0; i < delays_.size(); ++i) delays_[i].line.resize(lengths[i]);
}

Mixer::Ear Mixer::ear_for(const Voice& voice, std::size_t side) const {
    const Cue& cue = voice.cue;
    if (!cue.position) return {cue.gain * 0.7};
    const Vec3 local =
        glm::inverse(listener_.head.rotation) * (*cue.position - listener_.head.position);
    const double metres = glm::length(local);
    const Vec3 direction = local / std::max(metres, 0.2);
    const double towards = side == 0 ? -direction.x : direction.x, shadow = std::max(-towards, 0.0);
    const double carried = voice.full_metres / std::max(metres, voice.full_metres) *
                           std::max(1 - metres / voice.range, 0.0) *
                           std::lerp(0.25, 1.0, voice.clearness);
    const double muffled = std::min(listener_.is_submerged ? 0.08 : 1,
                                    std::lerp(0.05, 1.0, std::pow(voice.clearness, 3)));
    return {cue.gain * carried * std::sqrt(0.5 + 0.42 * towards), shadow * head_lag,
            muffled * (1 - 0.65 * shadow) * (1 - 0.55 * std::max(direction.z, 0.0)) /
                (1 + metres / 30)};
}

void Mixer::play(const Cue& cue) {
    const auto& all = sounds_[static_cast<std::size_t>(cue.sound)];
    Voice voice{cue, &all[next_take_ % all.size()]};
    voice.ears = {ear_for(voice, 0), ear_for(voice, 1)};
    if (voice.ears[0].gain + voice.ears[1].gain == 0) return;
    if (voices_.size() == max_voices) voices_.erase(voices_.begin());
    voices_.push_back(voice);
    ++next_take_;
}

void Mixer::hear(const Talker& talker) {
    auto speech = std::ranges::find(speeches_, talker.id, &Speech::id);
    if (speech == speeches_.end())
        speech =
            std::ranges::find_if(speeches_, [](const Speech& one) { return one.buffer.is_idle(); });
    if (speech == speeches_.end()) return;
    speech->id = talker.id;
    speech->voice.cue.position = talker.mouth;
    speech->voice.cue.gain = 1.5;
    speech->voice.clearness = talker.clearness;
    for (const SpeechPacket& packet : talker.packets) speech->buffer.add(packet);
}

void Mixer::mix(Speech& speech, std::span<float> stereo, std::span<float> to_echo) const {
    if (speech.buffer.is_idle()) return;
    const std::span samples(speech.samples);
    speech.buffer.read(samples.subspan(Speech::history, to_echo.size()));
    speech.voice.cursor = Speech::history - 2;
    mix(speech.voice, stereo, to_echo);
    std::ranges::copy(samples.subspan(to_echo.size(), Speech::history), samples.begin());
}

void Mixer::mix(Voice& voice, std::span<float> stereo, std::span<float> to_echo) const {
    const auto count = static_cast<double>(to_echo.size());
    for (std::size_t side = 0; side < 2; ++side) {
        // It glides through the block, since a step would click.
        const Ear from = voice.ears[side], to = voice.ears[side] = ear_for(voice, side);
        // An echo fades with distance more slowly than its source does.
        const double sent = std::sqrt(to.gain * voice.cue.gain) *
                            (voice.cue.position ? 0.22 : 0.05) * listener_.echo;
        for (std::size_t i = 0; i < to_echo.size(); ++i) {
            const auto along = static_cast<double>(i);
            const double part = along / count, position = voice.cursor + along * voice.cue.pitch -
                                                          std::lerp(from.lag, to.lag, part);
            const double heard = voice.filtered[side] +=
                to.clarity * (sample_at(*voice.samples, position) - voice.filtered[side]);
            stereo[2 * i + side] += static_cast<float>(heard * std::lerp(from.gain, to.gain, part));
            to_echo[i] += static_cast<float>(heard * sent);
        }
    }
    voice.cursor += count * voice.cue.pitch;
}

/// Four delay lines feed each other through a Householder matrix, and lose their treble each time.
/// Their lengths follow the room, and so does the time that an echo takes to die, as by Sabine's
/// law.
void Mixer::add_echo(std::span<float> stereo, std::span<const float> to_echo) {
    constexpr float feedback = 0.8F, clarity = 0.45F;
    constexpr float floor = 1e-18F;  // Keeps the tail out of the slow denormal numbers.
    constexpr double glide = 4e-6;  // Of the scale in a sample. Faster would bend the echo's pitch.
    const double scale =
        std::clamp(listener_.room_metres, smallest_room, largest_room) / largest_room;
    if (delay_scale_ == 0) delay_scale_ = scale;
    for (std::size_t i = 0; i < to_echo.size(); ++i) {
        delay_scale_ += std::clamp(scale - delay_scale_, -glide, glide);
        float sum = 0;
        for (Delay& delay : delays_) {
            const std::size_t size = delay.line.size();
            const double back = delay_scale_ * static_cast<double>(size - 2);
            const std::size_t newer = (delay.at + size - static_cast<std::size_t>(back)) % size;
            const float heard =
                std::lerp(delay.line[newer], delay.line[newer == 0 ? size - 1 : newer - 1],
                          static_cast<float>(back - std::floor(back)));
            sum += delay.damped += clarity * (heard - delay.damped);
        }
        for (Delay& delay : delays_) {
            delay.line[delay.at] = to_echo[i] + feedback * (delay.damped - sum / 2) + floor;
            delay.at = (delay.at + 1) % delay.line.size();
        }
        stereo[2 * i] += 0.5F * (delays_[0].damped - delays_[2].damped);
        stereo[2 * i + 1] += 0.5F * (delays_[1].damped - delays_[3].damped);
    }
}

void Mixer::render(std::span<float> stereo) {
    std::ranges::fill(stereo, 0.F);
    for (std::size_t first = 0; first < stereo.size(); first += 2 * block) {
        const std::span part = stereo.subspan(first, std::min(2 * block, stereo.size() - first));
        std::array<float, block> sent{};
        const std::span to_echo = std::span(sent).first(part.size() / 2);
        for (Voice& voice : voices_) mix(voice, part, to_echo);
        for (Speech& speech : speeches_) mix(speech, part, to_echo);
        add_echo(part, to_echo);
        std::erase_if(voices_, [](const Voice& v) {
            return v.cursor > static_cast<double>(v.samples->size()) + head_lag;
        });
    }
    for (float& sample : stereo) sample = std::tanh(sample * static_cast<float>(volume_));
}

}  // namespace karst
