#pragma once
#include "net/messages.hpp"

namespace karst {

/// Gathers speech for a moment, and works out who is to hear it. It keeps none longer.
class VoiceRouter {
public:
    /// To one listener at a time, which is enough for eight speakers. The nearest come first.
    static constexpr std::size_t max_packets = 24;

    void add(const PlayerSpeech& speech, Vec3 mouth) {
        waiting_.push_back({speech.seat, mouth, encode(speech)});
    }
    [[nodiscard]] bool empty() const { return waiting_.empty(); }
    /// Unreliable packets that each fit a datagram, for a listener there.
    [[nodiscard]] std::vector<std::string> packets_for(SeatId listener, Vec3 ear) const;
    void clear() { waiting_.clear(); }

private:
    struct Waiting {
        SeatId seat;
        Vec3 mouth;
        std::string encoded;
    };

    std::vector<Waiting> waiting_;
};

}  // namespace karst
