// A packet as a binary WebSocket message: its channel in one byte, and then its bytes.
#pragma once
#include "net/transport/transport.hpp"

namespace karst {

inline constexpr std::size_t max_frame_bytes = 1 + Link::max_packet_bytes;

[[nodiscard]] inline std::string frame_of(std::string_view packet, Peer::Channel channel) {
    return std::string(1, static_cast<char>(channel)).append(packet);
}

/// Nothing if it is malformed. The event points into `frame`.
[[nodiscard]] inline std::optional<Transport::Event> event_in(std::string_view frame,
                                                              const LinkRef& link) {
    using enum Transport::Event::Kind;
    if (frame.empty() || frame.size() > max_frame_bytes ||
        static_cast<unsigned char>(frame[0]) >= Peer::channel_count)
        return std::nullopt;
    return Transport::Event{frame[0] == Peer::stream ? packet : unreliable_packet, link,
                            frame.substr(1)};
}

}  // namespace karst
