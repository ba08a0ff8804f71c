// The seam between the protocol and the network. ENet and WebSocket are behind it.
#pragma once
#include <functional>

#include "core/thread_pool.hpp"
#include "net/invite.hpp"
#include "net/transport/link.hpp"

namespace karst {

/// After so long with nothing from the other end, a link is taken to be lost.
inline constexpr double silence_seconds = 7;

/// A socket with the links that go through it. For one thread, but for `wake`.
class Transport {
public:
    struct Event {
        enum class Kind : std::uint8_t { connected, packet, unreliable_packet, lost };

        Kind kind;
        LinkRef link;
        std::string_view bytes;
    };

    virtual ~Transport() = default;

    [[nodiscard]] virtual std::uint16_t port() const = 0;
    /// Drops the link from before. Throws Error if no such host is known.
    [[nodiscard]] virtual LinkRef connect(const Address& address) = 0;

    /// Sends what links have handed on, and passes on what has come. It takes only so many events,
    /// so a flood cannot keep it. A link that this end closed has no more.
    virtual void service(const std::function<void(const Event&)>& handle) = 0;
    /// Only sends.
    virtual void transmit() = 0;
    /// Until something may have come, or `wake` is called.
    virtual void wait(double seconds) = 0;
    virtual void wake() const = 0;

    /// Whether a closed link has yet to deliver its last packets.
    [[nodiscard]] virtual bool is_closing() const = 0;
    /// With the headers of the layers below.
    [[nodiscard]] virtual std::uint64_t bytes_received() const = 0;

    /// One round of shutting down. Returns whether another is needed.
    bool linger(bool may_block) {
        service([](const Event& event) { event.link->close(); });
        transmit();
        if (may_block && is_closing()) wait(0.01);
        return is_closing();
    }
};

/// A client's, for that kind of address on this platform. `jobs` must outlive it.
[[nodiscard]] std::unique_ptr<Transport> transport_to(const Address& address, ThreadPool& jobs);

/// Makes a server's transport, which listens at that address for so many links, or with no address
/// a client's. Throws Error if it cannot.
using TransportFactory =
    std::function<std::unique_ptr<Transport>(const std::optional<Address>&, std::size_t)>;

}  // namespace karst
