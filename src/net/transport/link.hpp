#pragma once
#include <deque>
#include <memory>
#include <vector>

#include "net/noise_protocol.hpp"
#include "net/transport/send_window.hpp"

namespace karst {

using SharedBytes = std::shared_ptr<const std::string>;

/// A Transport's end of one connection, which carries packets.
class Peer {
public:
    enum Channel : std::uint8_t {
        stream,      ///< Reliable and ordered.
        unreliable,  ///< A packet may be lost, repeated or late.
        channel_count
    };

    virtual ~Peer() = default;
    [[nodiscard]] virtual bool is_open() const = 0;
    /// Bytes of reliable packets that the other end has not acknowledged.
    [[nodiscard]] virtual std::size_t in_flight() const = 0;
    /// How many of those there should be at most.
    [[nodiscard]] virtual std::size_t window() const { return SendWindow::max_bytes; }
    /// Both only while it is open. What is in flight still arrives after the second.
    virtual void send(std::string_view packet, Channel channel) = 0;
    virtual void close() = 0;
};

/// Framing, encryption and flow control over a Peer. Messages arrive whole and in order; an
/// unreliable packet may be lost, but never comes twice or after a later one. All but the first
/// packet each way is sealed. It belongs to its Transport's thread.
class Link {
public:
    using enum Peer::Channel;
    static constexpr std::size_t max_packet_bytes = 1 << 14;

    /// With no peer it only receives.
    explicit Link(std::unique_ptr<Peer> peer) : peer_(std::move(peer)) {}

    [[nodiscard]] bool is_open() const { return peer_ && peer_->is_open(); }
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
    void flush() { hand_on(peer_ ? peer_->window() : 0); }
    /// Whether the last `flush` left some for want of room.
    [[nodiscard]] bool is_held_back() const { return is_held_back_; }
    /// Bytes that the other end has not confirmed.
    [[nodiscard]] std::size_t backlog() const {
        return waiting_bytes_ + (peer_ ? peer_->in_flight() : 0);
    }
    void send_unreliable(std::string_view bytes);

    /// The messages that a packet of the stream completes. Throws ProtocolError.
    [[nodiscard]] std::vector<std::string> receive(std::string_view packet);
    /// Nothing if it is forged or late.
    [[nodiscard]] std::optional<std::string> receive_unreliable(std::string_view packet);

private:
    void hand_on(std::size_t window);
    void post(std::string_view packet, Peer::Channel channel) {
        if (is_open()) peer_->send(packet, channel);
    }

    std::unique_ptr<Peer> peer_;
    std::optional<Cipher> cipher_;
    std::array<std::uint64_t, channel_count> sent_{}, received_{};  ///< Packets.
    /// What waits: these, less the first `handed_` bytes, and then the tail.
    std::deque<SharedBytes> waiting_;
    std::string tail_;
    std::size_t handed_ = 0, waiting_bytes_ = 0;
    bool is_held_back_ = false;
    std::string arriving_;
    std::size_t max_message_bytes_ = 0;
};

using LinkRef = std::shared_ptr<Link>;

}  // namespace karst
