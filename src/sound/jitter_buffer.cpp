#include "sound/jitter_buffer.hpp"

#include <opus.h>

namespace karst {

JitterBuffer::JitterBuffer()
    : opus_(opus_decoder_create(sample_rate, 1, nullptr), opus_decoder_destroy) {
    if (!opus_) throw std::bad_alloc();
}

void JitterBuffer::add(const SpeechPacket& packet) {
    if (packet.opus.size() > SpeechPacket::max_bytes) return;
    if (is_idle()) {
        opus_decoder_ctl(opus_.get(), OPUS_RESET_STATE);
        next_ = end_ = packet.number;
        waited_ = 0;
    }
    const std::uint32_t ahead = packet.number - next_;
    if (static_cast<std::int32_t>(ahead) < 0) return;
    if (ahead >= capacity) {
        // After a stall, the present matters more than what was missed.
        for (Slot& slot : slots_) slot.size = 0;
        next_ = end_ = packet.number;
    }
    if (packet.number - next_ >= queued()) end_ = packet.number + 1;
    Slot& slot = slots_[packet.number % capacity];
    std::ranges::copy(packet.opus, slot.bytes.begin());
    slot.size = static_cast<int>(packet.opus.size());
}

/// Opus makes up a frame for an empty slot.
void JitterBuffer::decode(const Slot& slot, bool is_of_next_packet) {
    if (opus_decode_float(opus_.get(), slot.size > 0 ? slot.bytes.data() : nullptr, slot.size,
                          frame_.data(), speech_frame,
                          is_of_next_packet && slot.size > 0 ? 1 : 0) != speech_frame)
        frame_.fill(0);
    // A packet can be made that is far louder than any microphone.
    for (float& sample : frame_) sample = std::isfinite(sample) ? std::clamp(sample, -1.F, 1.F) : 0;
}

void JitterBuffer::decode_next() {
    Slot& slot = slots_[next_++ % capacity];
    slot.size > 0 ? decode(slot, false) : decode(slots_[next_ % capacity], true);
    slot.size = 0;
}

void JitterBuffer::refill() {
    constexpr int longest_stretch = 5, patience = 25;  // Frames.
    played_ = 0;
    if (queued() == 0) {
        frames_with_surplus_ = 0;
        is_playing_ = ++frames_stretched_ <= longest_stretch;
        return decode({}, false);
    }
    frames_stretched_ = 0;
    // One is to be played now, and one more mends a loss.
    frames_with_surplus_ = queued() > 2 ? frames_with_surplus_ + static_cast<int>(queued()) - 2 : 0;
    if (frames_with_surplus_ > patience) {
        frames_with_surplus_ = 0;
        decode_next();
    }
    decode_next();
}

void JitterBuffer::read(std::span<float> mono) {
    for (float& sample : mono) {
        if (!is_playing_ && queued() > 0 && (queued() > 1 || ++waited_ > speech_frame)) {
            is_playing_ = true;
            played_ = speech_frame;
        }
        if (is_playing_ && played_ == speech_frame) refill();
        sample = is_playing_ ? frame_[played_++] : 0;
    }
}

}  // namespace karst
