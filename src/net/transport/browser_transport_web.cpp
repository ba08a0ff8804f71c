// The browser's WebSocket. Its callbacks run on the main thread, and so do calls to it: one from
// another thread waits until the main thread is free, so none is made under a lock.
#include <emscripten/websocket.h>

#include "net/transport/websocket_frame.hpp"

namespace karst {
namespace {

using Kind = Transport::Event::Kind;

class BrowserTransport final : public Transport {
public:
    BrowserTransport() = default;
    ~BrowserTransport() override { hang_up(); }
    BrowserTransport(const BrowserTransport&) = delete;
    BrowserTransport& operator=(const BrowserTransport&) = delete;

    [[nodiscard]] std::uint16_t port() const override { return 0; }

    [[nodiscard]] LinkRef connect(const Address& address) override {
        hang_up();
        const std::string url = (address.scheme == Address::Scheme::https ? "wss://" : "ws://") +
                                address.text() + address.socket_path();
        EmscriptenWebSocketCreateAttributes wanted{url.c_str(), nullptr, true};
        socket_ = emscripten_websocket_new(&wanted);
        // The page's thread may have run its events meanwhile.
        listen();
        outbox_ = std::make_shared<Outbox>();
        return link_ = std::make_shared<Link>(std::make_unique<BrowserPeer>(outbox_));
    }

    void service(const std::function<void(const Event&)>& handle) override {
        std::unique_lock lock(mutex_);
        const std::vector<Arrival> arrivals = std::exchange(arrivals_, {});
        lock.unlock();
        for (const auto& [kind, frame] : arrivals) {
            if (!outbox_->is_open ||
                (kind == Kind::connected && std::exchange(outbox_->has_connected, true)))
                continue;
            bytes_received_ += frame.size();
            const Event event = kind == Kind::packet
                                    ? event_in(frame, link_).value_or(Event{Kind::lost, link_})
                                    : Event{kind, link_};
            outbox_->is_open = event.kind != Kind::lost;
            handle(event);
        }
        transmit();
    }

    void transmit() override {
        if (socket_ == 0) return;
        for (std::string& frame : std::exchange(outbox_->frames, {}))
            emscripten_websocket_send_binary(socket_, frame.data(), frame.size());
        if (outbox_->in_flight > SendWindow::min_bytes)
            emscripten_websocket_get_buffered_amount(socket_, &outbox_->in_flight);
        if (!outbox_->is_open) hang_up();
    }

    void wait(double seconds) override {
        std::unique_lock lock(mutex_);
        rung_.wait_for(lock, std::chrono::duration<double>(seconds),
                       [this] { return std::exchange(is_woken_, false); });
    }
    void wake() const override {
        const std::lock_guard lock(mutex_);
        is_woken_ = true;
        rung_.notify_one();
    }
    [[nodiscard]] bool is_closing() const override { return false; }
    [[nodiscard]] std::uint64_t bytes_received() const override { return bytes_received_; }

private:
    struct Outbox {
        std::vector<std::string> frames;
        std::size_t in_flight = 0;  ///< No less than the browser has yet to send.
        bool is_open = true, has_connected = false;
    };
    struct Arrival {
        Kind kind;
        std::string frame;
    };

    /// The browser tells nothing of acknowledgements, so TCP alone paces it.
    struct BrowserPeer final : Peer {
        explicit BrowserPeer(std::shared_ptr<Outbox> shared) : outbox(std::move(shared)) {}
        [[nodiscard]] bool is_open() const override { return outbox->is_open; }
        [[nodiscard]] std::size_t in_flight() const override { return outbox->in_flight; }
        void send(std::string_view packet, Channel channel) override {
            if (channel == unreliable && in_flight() >= window() / 4) return;
            outbox->in_flight += outbox->frames.emplace_back(frame_of(packet, channel)).size();
        }
        void close() override { outbox->is_open = false; }

        std::shared_ptr<Outbox> outbox;
    };

    static bool arrive(void* self, Kind kind, std::string frame = "") {
        auto& transport = *static_cast<BrowserTransport*>(self);
        std::unique_lock lock(transport.mutex_);
        transport.arrivals_.push_back({kind, std::move(frame)});
        lock.unlock();
        transport.wake();
        return true;
    }

    void listen() {
        emscripten_websocket_set_onmessage_callback(
            socket_, this, [](int, const EmscriptenWebSocketMessageEvent* event, void* self) {
                return arrive(self, Kind::packet,
                              {reinterpret_cast<const char*>(event->data), event->numBytes});
            });
        emscripten_websocket_set_onopen_callback(
            socket_, this, [](int, const EmscriptenWebSocketOpenEvent*, void* self) {
                return arrive(self, Kind::connected);
            });
        emscripten_websocket_set_onclose_callback(
            socket_, this, [](int, const EmscriptenWebSocketCloseEvent*, void* self) {
                return arrive(self, Kind::lost);
            });
        unsigned short state = 0;  // Connecting, open, closing or closed.
        emscripten_websocket_get_ready_state(socket_, &state);
        if (state > 0) arrive(this, state == 1 ? Kind::connected : Kind::lost);
    }

    /// No callback comes afterwards.
    void hang_up() {
        if (socket_ == 0) return;
        outbox_->is_open = false;
        emscripten_websocket_close(socket_, 1000, "");
        emscripten_websocket_delete(std::exchange(socket_, 0));
        const std::lock_guard lock(mutex_);
        arrivals_.clear();
    }

    EMSCRIPTEN_WEBSOCKET_T socket_ = 0;
    std::shared_ptr<Outbox> outbox_;
    LinkRef link_;
    std::uint64_t bytes_received_ = 0;

    mutable std::mutex mutex_;  ///< Guards the rest.
    mutable std::condition_variable rung_;
    mutable bool is_woken_ = false;
    std::vector<Arrival> arrivals_;
};

}  // namespace

std::unique_ptr<Transport> transport_to(const Address& /*address*/, ThreadPool& /*jobs*/) {
    return std::make_unique<BrowserTransport>();
}

}  // namespace karst
