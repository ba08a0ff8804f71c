#include "net/sockets/websocket_transport.hpp"

#include "net/transport/websocket_frame.hpp"

namespace karst {

class WebSocketTransport::SocketPeer final : public Peer {
public:
    SocketPeer(std::shared_ptr<SocketQueue> queue, std::shared_ptr<Output> output)
        : queue_(std::move(queue)), output_(std::move(output)) {}

    [[nodiscard]] bool is_open() const override { return is_open_; }
    [[nodiscard]] std::size_t in_flight() const override { return sent_ - queue_->acknowledged; }
    [[nodiscard]] std::size_t window() const override { return queue_->window_bytes; }
    void send(std::string_view packet, Channel channel) override {
        // TCP would deliver it in the end, long after it is of use.
        if (channel == unreliable && queue_->is_stalled) return;
        if (channel == stream) sent_ += packet.size();
        output_->push_back({queue_, frame_of(packet, channel)});
    }
    void close() override {
        is_open_ = false;
        output_->push_back({queue_});
    }

private:
    std::shared_ptr<SocketQueue> queue_;
    std::shared_ptr<Output> output_;
    std::size_t sent_ = 0;
    bool is_open_ = true;
};

WebSocketTransport::WebSocketTransport(ThreadPool& jobs)
    : loop_(jobs, std::nullopt, [this] { wake(); }) {}

WebSocketTransport::WebSocketTransport(ThreadPool& jobs, WebListener listener)
    : udp_(std::make_unique<EnetTransport>(listener.address, listener.max_links)),
      loop_(jobs,
            WebListener{udp_->address(), listener.max_links, std::move(listener.site),
                        std::move(listener.certificate)},
            [this] { wake(); }) {}

WebSocketTransport::Slot& WebSocketTransport::open(const std::shared_ptr<SocketQueue>& queue) {
    auto peer = std::make_unique<SocketPeer>(queue, output_);
    SocketPeer* borrowed = peer.get();
    return links_[queue.get()] = {std::make_shared<Link>(std::move(peer)), borrowed};
}

LinkRef WebSocketTransport::connect(const Address& address) {
    for (const auto& [queue, slot] : links_) slot.peer->close();
    return open(loop_.dial(address)).link;
}

void WebSocketTransport::service(const std::function<void(const Event&)>& handle) {
    using enum Event::Kind;
    for (const auto& [kind, queue, frame] : loop_.take()) {
        const auto known = links_.find(queue.get());
        const Slot slot = known != links_.end() ? known->second : open(queue);
        if (kind == lost) links_.erase(queue.get());
        bytes_received_ += frame.size();
        if (!slot.link->is_open()) continue;
        const Event event = kind == packet
                                ? event_in(frame, slot.link).value_or(Event{lost, slot.link})
                                : Event{kind, slot.link};
        if (event.kind == lost) slot.peer->close();
        handle(event);
    }
    if (udp_) udp_->service(handle);
    post();
}

void WebSocketTransport::post() {
    if (!output_->empty()) loop_.post(std::exchange(*output_, {}));
}

void WebSocketTransport::transmit() {
    if (udp_) udp_->transmit();
    post();
}

void WebSocketTransport::wait(double seconds) {
    if (udp_) return udp_->wait(seconds);
    std::unique_lock lock(mutex_);
    rung_.wait_for(lock, std::chrono::duration<double>(seconds),
                   [this] { return std::exchange(is_woken_, false); });
}

void WebSocketTransport::wake() const {
    if (udp_) return udp_->wake();
    const std::lock_guard lock(mutex_);
    is_woken_ = true;
    rung_.notify_one();
}

bool WebSocketTransport::is_closing() const {
    return (udp_ && udp_->is_closing()) || std::ranges::any_of(links_, [](const auto& entry) {
               return !entry.second.link->is_open();
           });
}

std::unique_ptr<Transport> transport_to(const Address& address, ThreadPool& jobs) {
    if (address.scheme == Address::Scheme::udp) return std::make_unique<EnetTransport>();
    return std::make_unique<WebSocketTransport>(jobs);
}

}  // namespace karst
