#pragma once
#include "net/sockets/certificate.hpp"
#include "net/sockets/site_server.hpp"
#include "net/transport/transport.hpp"

struct lws_context;

namespace karst {

struct WebListener {
    Address address;  ///< In numbers.
    std::size_t max_links = 0;
    Path site;
    std::optional<Certificate> certificate;  ///< Without one it speaks plain HTTP.
};

/// One WebSocket. It has no lock, so that a server's tick never waits for the loop's slower thread.
struct SocketQueue {
    /// The loop writes these. The first counts bytes of the stream.
    std::atomic<std::size_t> acknowledged = 0, window_bytes = SendWindow().size();
    std::atomic<bool> is_stalled = false;
    std::atomic<std::size_t> unread_bytes = 0;  ///< Of arrivals that have not been taken.

    /// The loop's alone.
    std::deque<std::string> outbox;
    SendWindow window;
    bool is_closing = false;
};

/// Runs libwebsockets as a Service, so that TLS and downloads take no time from a server's tick.
/// Any thread may call it.
class WebSocketLoop {
public:
    static constexpr int header_bytes = 8192, header_seconds = 10;

    struct Arrival {
        Transport::Event::Kind kind;  ///< Every frame is a `packet`. Each socket ends with `lost`.
        std::shared_ptr<SocketQueue> socket;
        std::string frame;
    };

    struct Departure {
        std::shared_ptr<SocketQueue> socket;
        std::string frame;  ///< An empty one closes the socket.
    };

    /// Without a listener it is a client's. `on_arrival` runs on its thread. `jobs` must outlive
    /// this. Throws an Error if it cannot listen.
    WebSocketLoop(ThreadPool& jobs, const std::optional<WebListener>& listener,
                  std::function<void()> on_arrival);
    ~WebSocketLoop();
    WebSocketLoop(const WebSocketLoop&) = delete;
    WebSocketLoop& operator=(const WebSocketLoop&) = delete;

    [[nodiscard]] std::shared_ptr<SocketQueue> dial(const Address& address);
    /// The oldest few hundred. If more wait, it calls `on_arrival`.
    [[nodiscard]] std::vector<Arrival> take();
    void post(std::vector<Departure> departures);

private:
    /// A ping. Its pong acknowledges all that went before, through any proxy, and a browser sends
    /// that even while the page is busy.
    struct Probe {
        std::uint64_t number;
        std::size_t bytes;  ///< Of the stream, since the one before.
        double sent_at;
    };
    /// For the loop's thread.
    struct Socket {
        std::shared_ptr<SocketQueue> queue;
        double heard_at = 0, probed_at = -HUGE_VAL;
        bool is_established = false, is_killed = false;
        std::string arriving;
        std::deque<Probe> probes;
        std::size_t unprobed_bytes = 0;
    };
    struct Timer;

    void wake() const;
    bool step(bool may_block);
    void start_dialling(const Address& address, const std::shared_ptr<SocketQueue>& queue);
    void review(lws* handle, Socket& socket) const;
    [[nodiscard]] bool wants_probe(const Socket& socket) const;
    /// Each returns whether the connection is to stay.
    bool react(lws* handle, int reason, std::string_view bytes);
    bool receive(lws* handle, Socket& socket, std::string_view bytes);
    bool send(lws* handle, Socket& socket);
    void take_pong(Socket& socket, std::string_view payload);
    void deliver(Arrival arrival);

    std::function<void()> on_arrival_;
    std::optional<SiteServer> site_;
    std::map<lws*, Socket> sockets_;
    Stopwatch clock_;
    std::uint64_t probes_sent_ = 0;
    bool has_news_ = false, has_yielded_ = false;

    std::mutex mutex_;  ///< Guards the three below.
    std::vector<std::vector<Departure>> departures_;
    std::deque<Arrival> arrivals_;
    std::vector<std::pair<Address, std::shared_ptr<SocketQueue>>> to_dial_;
    std::atomic<bool> stopping_ = false;
    std::unique_ptr<Timer> timer_;
    std::unique_ptr<lws_context, void (*)(lws_context*)> context_;
    std::optional<Service> service_;
};

}  // namespace karst
