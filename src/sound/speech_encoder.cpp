#include "sound/speech_encoder.hpp"

#include <opus.h>

#include <numeric>

namespace karst {

SpeechEncoder::SpeechEncoder()
    : opus_(opus_encoder_create(sample_rate, 1, OPUS_APPLICATION_VOIP, nullptr),
            opus_encoder_destroy) {
    if (!opus_) throw std::bad_alloc();
    // Each packet repeats the one before, coarsely. It runs within a frame, on a phone too.
    for (const auto& [request, value] : {std::pair{OPUS_SET_BITRATE_REQUEST, 28'000},
                                         {OPUS_SET_INBAND_FEC_REQUEST, 1},
                                         {OPUS_SET_PACKET_LOSS_PERC_REQUEST, 10},
                                         {OPUS_SET_COMPLEXITY_REQUEST, 3},
                                         {OPUS_SET_SIGNAL_REQUEST, OPUS_SIGNAL_VOICE}})
        opus_encoder_ctl(opus_.get(), request, opus_int32{value});
}

void SpeechEncoder::forget() {
    frame_.clear();
    held_back_.clear();
    frames_to_linger_ = 0;
    is_sending_ = false;
}

bool SpeechEncoder::hears_voice() {
    constexpr double quietest = 0.008, over_noise = 3;  // About -42 dBFS, and 10 dB.
    constexpr int pause_frames = 20;
    const double level = std::sqrt(
        std::inner_product(frame_.begin(), frame_.end(), frame_.begin(), 0.0) / speech_frame);
    // Speech dips between words, and a fan does not. The floor doubles in about a second.
    noise_floor_ = std::min(level, std::max(noise_floor_, quietest / over_noise) * 1.015);
    frames_to_linger_ = level > std::max(quietest, over_noise * noise_floor_)
                            ? pause_frames
                            : std::max(frames_to_linger_ - 1, 0);
    return frames_to_linger_ > 0;
}

SpeechPacket SpeechEncoder::pack(const std::vector<float>& frame) {
    std::array<unsigned char, SpeechPacket::max_bytes> bytes{};
    const int size =
        opus_encode_float(opus_.get(), frame.data(), speech_frame, bytes.data(), bytes.size());
    return {sent_++, {bytes.begin(), bytes.begin() + std::max(size, 1)}};
}

std::vector<SpeechPacket> SpeechEncoder::encode(std::span<const float> samples, Gate gate) {
    std::vector<SpeechPacket> packets;
    for (const float sample : samples) {
        frame_.push_back(std::isfinite(sample) ? std::clamp(sample, -1.F, 1.F) : 0);
        if (frame_.size() < speech_frame) continue;
        is_sending_ = (hears_voice() && gate == Gate::voice_activated) || gate == Gate::open;
        if (is_sending_ && !held_back_.empty()) packets.push_back(pack(held_back_));
        if (is_sending_) packets.push_back(pack(frame_));
        held_back_.clear();
        if (!is_sending_ && gate == Gate::voice_activated) held_back_.swap(frame_);
        frame_.clear();
    }
    return packets;
}

}  // namespace karst
