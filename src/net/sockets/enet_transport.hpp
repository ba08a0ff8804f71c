#pragma once
#include "net/transport/transport.hpp"
#include "os/os.hpp"

struct _ENetHost;

namespace karst {

/// Reliable and unreliable packets over UDP, by ENet.
class EnetTransport final : public Transport {
public:
    /// As for TransportFactory.
    explicit EnetTransport(const std::optional<Address>& listen = {}, std::size_t max_links = 1);
    ~EnetTransport() override;
    EnetTransport(const EnetTransport&) = delete;
    EnetTransport& operator=(const EnetTransport&) = delete;

    static std::unique_ptr<Transport> make(const std::optional<Address>& listen,
                                           std::size_t max_links) {
        return std::make_unique<EnetTransport>(listen, max_links);
    }

    [[nodiscard]] std::uint16_t port() const override;
    /// Where it listens, in numbers.
    [[nodiscard]] Address address() const;
    [[nodiscard]] LinkRef connect(const Address& address) override;
    void service(const std::function<void(const Event&)>& handle) override;
    void transmit() override;
    void wait(double seconds) override;
    void wake() const override { alarm_.ring(); }
    [[nodiscard]] bool is_closing() const override;
    [[nodiscard]] std::uint64_t bytes_received() const override { return bytes_received_; }

private:
    class EnetPeer;
    struct Slot {
        LinkRef link;
        EnetPeer* peer = nullptr;  ///< The link owns it.

        [[nodiscard]] bool is_open() const { return link && link->is_open(); }
    };

    void make_room();

    std::unique_ptr<_ENetHost, void (*)(_ENetHost*)> host_;
    std::vector<Slot> links_;  ///< By ENet's number for the peer.
    os::Alarm alarm_;
    std::size_t next_to_evict_ = 0;
    std::uint32_t reviewed_at_ = 0;  ///< On ENet's clock.
    bool has_more_ = false;
    std::uint64_t bytes_received_ = 0;
};

}  // namespace karst
