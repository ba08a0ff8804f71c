#pragma once
#include <unordered_map>

#include "net/sockets/enet_transport.hpp"
#include "net/sockets/websocket_loop.hpp"

namespace karst {

/// Links over WebSocket. A server's has its links over UDP too, at the same port.
class WebSocketTransport final : public Transport {
public:
    /// A client's. `jobs` must outlive this.
    explicit WebSocketTransport(ThreadPool& jobs);
    /// A server's, which also serves the page. Throws an Error if it cannot listen.
    WebSocketTransport(ThreadPool& jobs, WebListener listener);

    [[nodiscard]] std::uint16_t port() const override { return udp_ ? udp_->port() : 0; }
    [[nodiscard]] LinkRef connect(const Address& address) override;
    void service(const std::function<void(const Event&)>& handle) override;
    void transmit() override;
    void wait(double seconds) override;
    void wake() const override;
    [[nodiscard]] bool is_closing() const override;
    [[nodiscard]] std::uint64_t bytes_received() const override { return bytes_received_; }

private:
    class SocketPeer;
    using Output = std::vector<WebSocketLoop::Departure>;
    struct Slot {
        LinkRef link;
        SocketPeer* peer;  ///< The link owns it.
    };

    void post();
    Slot& open(const std::shared_ptr<SocketQueue>& queue);

    std::unique_ptr<EnetTransport> udp_;
    std::unordered_map<const SocketQueue*, Slot> links_;
    std::shared_ptr<Output> output_ = std::make_shared<Output>();
    std::uint64_t bytes_received_ = 0;

    mutable std::mutex mutex_;  ///< Guards the flag. With UDP, that does the waiting.
    mutable std::condition_variable rung_;
    mutable bool is_woken_ = false;
    WebSocketLoop loop_;
};

}  // namespace karst
