#pragma once
#include <functional>

#include "net/invite.hpp"
#include "net/link.hpp"
#include "os/os.hpp"

struct _ENetHost;

namespace karst {

/// A UDP socket under ENet, with the links that go through it. For one thread, but for `wake`.
class Endpoint {
public:
    struct Event {
        enum class Kind : std::uint8_t { connected, packet, loose_packet, lost };

        Kind kind;
        LinkRef link;
        std::string_view bytes;
    };

    /// For a client.
    Endpoint() : Endpoint(std::nullopt, 1) {}
    /// Throws Error if it cannot listen there.
    Endpoint(const std::optional<Address>& listen, std::size_t max_links);
    ~Endpoint();
    Endpoint(const Endpoint&) = delete;
    Endpoint& operator=(const Endpoint&) = delete;

    [[nodiscard]] std::uint16_t port() const;
    /// Drops the link from before. Throws Error if no such host is known.
    [[nodiscard]] LinkRef connect(const Address& address);

    /// Sends what links have handed on, and passes on what has come. It takes only so many events,
    /// so a flood cannot keep it. A link that this end closed has no more.
    void service(const std::function<void(const Event&)>& handle);
    /// Only sends.
    void transmit();
    /// Until something may have come, or `wake` is called.
    void wait(double seconds);
    void wake() const { alarm_.ring(); }
    /// Services until the links that were closed have delivered their last, or for `seconds` at
    /// most.
    void linger(double seconds);

    /// With the headers of UDP and IPv4.
    [[nodiscard]] std::uint64_t bytes_received() const { return bytes_received_; }

private:
    void make_room();
    void hasten_resending(std::uint32_t now);

    std::unique_ptr<_ENetHost, void (*)(_ENetHost*)> host_;
    std::vector<LinkRef> links_;  ///< By ENet's number for the peer.
    os::Alarm alarm_;
    std::size_t next_to_evict_ = 0;
    std::uint32_t reviewed_at_ = 0;  ///< On ENet's clock.
    bool has_more_ = false;
    std::uint64_t bytes_received_ = 0;
};

}  // namespace karst
