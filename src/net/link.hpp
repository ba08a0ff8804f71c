#pragma once
#include <deque>
#include <memory>
#include <vector>

#include "net/keys.hpp"

struct _ENetPeer;

namespace karst {

using SharedBytes = std::shared_ptr<const std::string>;

/// One connection. Messages arrive whole and in order; a loose packet may be lost, but never comes
/// twice or after a later one. All but the first packet each way is sealed. It belongs to its
/// Endpoint's thread.
class Link {
public:
    enum Channel : std::uint8_t { stream, loose, channel_count };
    static constexpr std::size_t max_packet_bytes = 1 << 14;

    explicit Link(_ENetPeer* peer) : peer_(peer) {}

    [[nodiscard]] bool is_open() const { return peer_ != nullptr; }
    /// What is on its way still arrives; what waits behind that does not.
    void close();

    void send_greeting(std::string_view bytes) { post(bytes, stream); }
    /// Messages that arrive from now on may be as long as `max_message_bytes`.
    void secure(const Cipher& cipher, std::size_t max_message_bytes);
    [[nodiscard]] const std::optional<Cipher>& cipher() const { return cipher_; }

    /// Each waits for `flush`.
    void send(std::string_view message);
    void send(const SharedBytes& message);
    /// Hands on as much as the other end is ready for.
    void flush();
    /// Bytes that the other end has not confirmed.
    [[nodiscard]] std::size_t backlog() const { return waiting_bytes_ + *in_flight_; }
    void send_loose(std::string_view bytes);

    /// The messages that a packet of the stream completes. Throws ProtocolError.
    [[nodiscard]] std::vector<std::string> receive(std::string_view packet);
    /// Nothing if it is forged or late.
    [[nodiscard]] std::optional<std::string> receive_loose(std::string_view packet);

private:
    friend class Endpoint;
    void post(std::string_view packet, Channel channel);

    _ENetPeer* peer_;
    std::optional<Cipher> cipher_;
    std::array<std::uint64_t, channel_count> sent_{}, received_{};  ///< Packets.
    /// What waits: these, less the first `handed_` bytes, and then the tail.
    std::deque<SharedBytes> waiting_;
    std::string tail_;
    std::size_t handed_ = 0, waiting_bytes_ = 0;
    std::shared_ptr<std::size_t> in_flight_ = std::make_shared<std::size_t>(0);
    std::string arriving_;
    std::size_t max_message_bytes_ = 0;
};

using LinkRef = std::shared_ptr<Link>;

}  // namespace karst
