#include "net/sockets/enet_transport.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "net/sockets/enet.hpp"

namespace karst {
namespace {

constexpr int events_at_once = 512;
constexpr enet_uint32 silence_ms = static_cast<enet_uint32>(1000 * silence_seconds), review_ms = 10;
constexpr std::size_t max_unordered_bytes = 1 << 20;  ///< That one peer can have us hold.
constexpr std::size_t header_bytes = 28, spare_peers = 8;
/// Under the size that tunnels and mobile networks pass whole.
constexpr enet_uint32 datagram_bytes = 1200;

ENetAddress resolve(const Address& address) {
    ENetAddress found{0, address.port};
    if (enet_address_set_host(&found, address.host.c_str()) != 0)
        throw Error({}, "no IPv4 address is known for " + address.host,
                    "check the name, and this machine's connection");
    return found;
}

}  // namespace

class EnetTransport::EnetPeer final : public Peer {
public:
    static Slot open(ENetPeer* handle) {
        auto peer = std::make_unique<EnetPeer>();
        peer->handle_ = handle;
        enet_peer_timeout(handle, 0, silence_ms, silence_ms);
        EnetPeer* borrowed = peer.get();
        return {std::make_shared<Link>(std::move(peer)), borrowed};
    }
    void detach() { handle_ = nullptr; }

    [[nodiscard]] bool is_open() const override { return handle_ != nullptr; }
    [[nodiscard]] std::size_t in_flight() const override { return pacing_->window.in_flight(); }
    [[nodiscard]] std::size_t window() const override { return pacing_->window.size(); }
    void close() override { enet_peer_disconnect_later(std::exchange(handle_, nullptr), 0); }
    void send(std::string_view packet, Channel channel) override {
        ENetPacket* made = enet_packet_create(
            packet.data(), packet.size(),
            channel == stream ? ENET_PACKET_FLAG_RELIABLE : ENET_PACKET_FLAG_UNSEQUENCED);
        if (made == nullptr) throw std::bad_alloc();
        if (channel == stream) {
            // ENet frees a packet once it is acknowledged, which may be after this has gone.
            pacing_->window.send(packet.size());
            made->userData = new Receipt{pacing_, pacing_->clock.seconds()};
            made->freeCallback = [](ENetPacket* freed) {
                const std::unique_ptr<Receipt> receipt(static_cast<Receipt*>(freed->userData));
                Pacing& pacing = *receipt->pacing;
                pacing.window.acknowledge(freed->dataLength, receipt->sent_at,
                                          pacing.clock.seconds());
            };
        }
        if (enet_peer_send(handle_, channel, made) != 0) enet_packet_destroy(made);
    }

private:
    struct Pacing {
        SendWindow window;
        Stopwatch clock;
    };
    struct Receipt {
        std::shared_ptr<Pacing> pacing;
        double sent_at;
    };

    ENetPeer* handle_ = nullptr;
    std::shared_ptr<Pacing> pacing_ = std::make_shared<Pacing>();
};

EnetTransport::EnetTransport(const std::optional<Address>& listen, std::size_t max_links)
    : host_(nullptr, enet_host_destroy), links_(max_links) {
    static const int started = enet_initialize();
    const ENetAddress address = listen ? resolve(*listen) : ENetAddress{};
    if (started == 0)
        host_.reset(
            enet_host_create(listen ? &address : nullptr, max_links, Peer::channel_count, 0, 0));
    if (!host_) {
        const std::string reason = os::socket_failure();
        throw Error({},
                    (listen ? "cannot listen on " + listen->text() : "cannot open a socket") +
                        ": " + reason,
                    listen ? "give an address of this machine and a free port; port 0 picks one"
                           : "close some programs");
    }
    host_->mtu = datagram_bytes;
    host_->maximumPacketSize = Link::max_packet_bytes;
    host_->maximumWaitingData = max_unordered_bytes;
    for (ENetPeer& peer : std::span(host_->peers, host_->peerCount)) enet_peer_reset(&peer);
}

EnetTransport::~EnetTransport() {
    for (const Slot& slot : links_) {
        if (slot.link) slot.peer->detach();
    }
}

std::uint16_t EnetTransport::port() const { return host_->address.port; }

Address EnetTransport::address() const {
    std::array<char, 16> numbers{};
    enet_address_get_host_ip(&host_->address, numbers.data(), numbers.size());
    return {numbers.data(), port()};
}

LinkRef EnetTransport::connect(const Address& address) {
    if (links_[0].link) links_[0].peer->detach();
    enet_peer_disconnect_now(host_->peers, 0);
    const ENetAddress found = resolve(address);
    ENetPeer* peer = enet_host_connect(host_.get(), &found, Peer::channel_count, 0);
    if (peer == nullptr) throw std::bad_alloc();
    return (links_[0] = EnetPeer::open(peer)).link;
}

/// Peers that never finish connecting or leaving must not keep others out.
void EnetTransport::make_room() {
    const std::span peers(host_->peers, host_->peerCount);
    auto free = static_cast<std::size_t>(
        std::ranges::count(peers, ENET_PEER_STATE_DISCONNECTED, &ENetPeer::state));
    for (std::size_t tried = 0;
         tried < peers.size() && free < spare_peers && peers.size() > spare_peers; ++tried) {
        const std::size_t i = next_to_evict_++ % peers.size();
        if (peers[i].state == ENET_PEER_STATE_DISCONNECTED ||
            peers[i].state == ENET_PEER_STATE_CONNECTION_SUCCEEDED || links_[i].is_open())
            continue;
        enet_peer_reset(&peers[i]);
        ++free;
    }
}

void EnetTransport::service(const std::function<void(const Event&)>& handle) {
    using enum Event::Kind;
    if (const enet_uint32 now = enet_time_get(); now - reviewed_at_ >= review_ms) {
        make_room();
        reviewed_at_ = now;
    }
    has_more_ = true;
    for (int i = 0; i < events_at_once && has_more_; ++i) {
        ENetEvent event{};
        // A failure is that of one datagram, which ENet sends again or gives up on like a lost one.
        has_more_ = enet_host_service(host_.get(), &event, 0) > 0;
        if (!has_more_) break;
        const std::unique_ptr<ENetPacket, void (*)(ENetPacket*)> owned(event.packet,
                                                                       enet_packet_destroy);
        Slot& slot = links_[event.peer->incomingPeerID];
        if (event.type == ENET_EVENT_TYPE_CONNECT) {
            if (!slot.is_open()) slot = EnetPeer::open(event.peer);
            // ENet's throttle answers jitter by dropping speech at random. The SendWindow backs off
            // instead.
            enet_peer_throttle_configure(event.peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                         ENET_PEER_PACKET_THROTTLE_ACCELERATION, 0);
        }
        if (!slot.is_open()) continue;
        const LinkRef link = slot.link;
        if (event.type == ENET_EVENT_TYPE_DISCONNECT) slot.peer->detach();
        if (owned) {
            handle({event.channelID == Peer::stream ? packet : unreliable_packet,
                    link,
                    {reinterpret_cast<const char*>(owned->data), owned->dataLength}});
        } else {
            handle({link->is_open() ? connected : lost, link});
        }
    }
    bytes_received_ += std::exchange(host_->totalReceivedData, 0) +
                       header_bytes * std::exchange(host_->totalReceivedPackets, 0);
}

void EnetTransport::transmit() { enet_host_flush(host_.get()); }

void EnetTransport::wait(double seconds) {
    if (has_more_) return;
    alarm_.wait(static_cast<std::intptr_t>(host_->socket),
                static_cast<int>(std::ceil(std::max(seconds, 0.0) * 1000)));
}

bool EnetTransport::is_closing() const {
    return std::ranges::any_of(std::span(host_->peers, host_->peerCount), [](const ENetPeer& peer) {
        // Past this all has been delivered, and if both ends leave at once, neither answers the
        // other.
        return peer.state == ENET_PEER_STATE_DISCONNECT_LATER;
    });
}

}  // namespace karst
