#pragma once
#include <memory>
#include <span>

#include "sound/speech_packet.hpp"
#include "sound/synth.hpp"

struct OpusEncoder;

namespace karst {

inline constexpr std::size_t speech_frame = sample_rate / 50;  ///< Samples in a SpeechPacket.

/// Turns a microphone's samples into Opus, behind a noise gate.
class SpeechEncoder {
public:
    enum class Gate : std::uint8_t { shut, voice_activated, open };

    SpeechEncoder();

    [[nodiscard]] std::vector<SpeechPacket> encode(std::span<const float> samples, Gate gate);
    /// Drops what it holds of the last samples.
    void forget();
    /// Whether the last frame went out.
    [[nodiscard]] bool is_sending() const { return is_sending_; }

private:
    [[nodiscard]] bool hears_voice();
    [[nodiscard]] SpeechPacket pack(const std::vector<float>& frame);

    std::unique_ptr<OpusEncoder, void (*)(OpusEncoder*)> opus_;
    std::vector<float> frame_;
    std::vector<float> held_back_;  ///< The frame before, in which a word may have begun.
    double noise_floor_ = 0;        ///< RMS.
    int frames_to_linger_ = 0;
    std::uint32_t sent_ = 0;
    bool is_sending_ = false;
};

}  // namespace karst
