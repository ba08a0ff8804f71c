#pragma once
#include <array>

#include "sound/speech_encoder.hpp"

struct OpusDecoder;

namespace karst {

/// Turns one speaker's packets, which come unevenly and not all, into even sound. When it runs dry
/// it stretches the sound, which adds delay; when it has had more in hand than it needs for a
/// while, it skips. Once made, it never allocates.
class JitterBuffer {
public:
    JitterBuffer();

    void add(const SpeechPacket& packet);
    /// Fills all of it, with silence if need be.
    void read(std::span<float> mono);
    /// Whether it has nothing to play.
    [[nodiscard]] bool is_idle() const { return !is_playing_ && queued() == 0; }

private:
    static constexpr std::uint32_t capacity = 16;  ///< Packets.

    struct Slot {
        std::array<unsigned char, SpeechPacket::max_bytes> bytes;
        int size = 0;  ///< 0 if it has not come.
    };

    [[nodiscard]] std::uint32_t queued() const { return end_ - next_; }
    void refill();
    void decode_next();
    void decode(const Slot& slot, bool is_of_next_packet);

    std::unique_ptr<OpusDecoder, void (*)(OpusDecoder*)> opus_;
    std::array<Slot, capacity> slots_{};
    std::uint32_t next_ = 0, end_ = 0;  ///< Packets' numbers, which wrap round.
    std::array<float, speech_frame> frame_{};
    std::size_t played_ = speech_frame;  ///< Of that frame.
    std::size_t waited_ = 0;             ///< Samples since a first packet came.
    bool is_playing_ = false;
    int frames_stretched_ = 0, frames_with_surplus_ = 0;
};

}  // namespace karst
