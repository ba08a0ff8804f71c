#include "net/sockets/websocket_loop.hpp"

#include "net/sockets/lws.hpp"
#include "net/transport/websocket_frame.hpp"
#include "net/wire.hpp"
#include "os/os.hpp"

namespace karst {
namespace {

using SocketEvent = Transport::Event::Kind;

constexpr double review_seconds = 0.05, stall_seconds = 1, keep_alive_seconds = 1;
constexpr std::size_t bytes_a_probe = 1000, max_probes = 1024, max_unread_bytes = 4 << 20,
                      bytes_a_frame = 96;
constexpr int arrivals_at_once = 512;

bool write_frame(lws* handle, std::string_view bytes, lws_write_protocol kind) {
    std::vector<unsigned char> room(LWS_PRE + bytes.size());
    std::ranges::copy(bytes, &room[LWS_PRE]);
    return lws_write(handle, &room[LWS_PRE], bytes.size(), kind) >= 0;
}

}  // namespace

/// It only ends libwebsockets' wait.
struct WebSocketLoop::Timer {
    lws_sorted_usec_list_t entry{};
};

WebSocketLoop::WebSocketLoop(ThreadPool& jobs, const std::optional<WebListener>& listener,
                             std::function<void()> on_arrival)
    : on_arrival_(std::move(on_arrival)),
      timer_(std::make_unique<Timer>()),
      context_(nullptr, lws_context_destroy) {
    static const std::array<lws_protocols, 2> protocols{
        {{"karst",
          [](lws* handle, lws_callback_reasons reason, void*, void* in, std::size_t length) {
              auto* loop =
                  handle != nullptr
                      ? static_cast<WebSocketLoop*>(lws_context_user(lws_get_context(handle)))
                      : nullptr;
              return loop == nullptr ||
                             loop->react(handle, reason,
                                         {static_cast<const char*>(in), in != nullptr ? length : 0})
                         ? 0
                         : -1;
          },
          0, max_frame_bytes}}};
    // The library and OpenSSL keep some state for the whole process.
    static std::mutex starting;
    const std::lock_guard lock(starting);
    static const bool is_quiet = (lws_set_log_level(0, nullptr), true);
    (void)is_quiet;
    lws_context_creation_info info{};
    info.port = CONTEXT_PORT_NO_LISTEN;
    info.protocols = protocols.data();
    info.user = this;
    info.gid = info.uid = -1;
    info.options = LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT | LWS_SERVER_OPTION_DISABLE_IPV6 |
                   LWS_SERVER_OPTION_DISABLE_OS_CA_CERTS |
                   LWS_SERVER_OPTION_FAIL_UPON_UNABLE_TO_BIND;
    info.alpn = "http/1.1";
    info.http_proxy_address = "";  // It would follow http_proxy, even to this machine.
    info.max_http_header_data = header_bytes;
    info.timeout_secs = info.timeout_secs_ah_idle = header_seconds;
    // Those that have been told to go may take a moment.
    info.fd_limit_per_thread =
        static_cast<unsigned>(listener ? listener->max_links + 2 * SiteServer::max_visitors : 16);
    info.max_http_header_pool2 = info.fd_limit_per_thread;
    std::string chain, key;
    if (listener) {
        site_.emplace(listener->site);
        info.port = listener->address.port;
        info.iface = listener->address.host == "0.0.0.0" ? nullptr : listener->address.host.c_str();
    }
    if (listener && listener->certificate) {
        info.ssl_cert_filepath = (chain = listener->certificate->chain.string()).c_str();
        info.ssl_private_key_filepath = (key = listener->certificate->key.string()).c_str();
    }
    context_.reset(lws_create_context(&info));
    if (!context_ && !listener) throw Error({}, "cannot open a socket", "close some programs");
    if (!context_)
        throw Error({}, "cannot serve the page at " + listener->address.text(),
                    "give an address of this machine and a port that is free for TCP too; port 0 "
                    "picks one");
    service_.emplace(jobs, "websockets", [this](bool may_block) { return step(may_block); });
}

WebSocketLoop::~WebSocketLoop() {
    stopping_ = true;
    wake();
    service_.reset();
    lws_sul_cancel(&timer_->entry);
}

void WebSocketLoop::wake() const { lws_cancel_service(context_.get()); }

std::shared_ptr<SocketQueue> WebSocketLoop::dial(const Address& address) {
    const std::lock_guard lock(mutex_);
    wake();
    return to_dial_.emplace_back(address, std::make_shared<SocketQueue>()).second;
}

std::vector<WebSocketLoop::Arrival> WebSocketLoop::take() {
    std::unique_lock lock(mutex_);
    const auto end =
        arrivals_.begin() + std::min<std::ptrdiff_t>(std::ssize(arrivals_), arrivals_at_once);
    std::vector<Arrival> taken(std::move_iterator(arrivals_.begin()), std::move_iterator(end));
    arrivals_.erase(arrivals_.begin(), end);
    const bool has_more = !arrivals_.empty();
    lock.unlock();
    if (has_more) on_arrival_();
    for (const Arrival& arrival : taken) {
        if (arrival.kind == SocketEvent::packet)
            arrival.socket->unread_bytes -= arrival.frame.size() + bytes_a_frame;
    }
    return taken;
}

void WebSocketLoop::post(std::vector<Departure> departures) {
    std::unique_lock lock(mutex_);
    departures_.push_back(std::move(departures));
    lock.unlock();
    wake();
}

void WebSocketLoop::deliver(Arrival arrival) {
    const std::lock_guard lock(mutex_);
    arrivals_.push_back(std::move(arrival));
    has_news_ = true;
}

bool WebSocketLoop::step(bool may_block) {
    // Or each wake would put its writes to every socket in the middle of the server's tick.
    if (may_block && site_ && !std::exchange(has_yielded_, true)) os::yield_to_main_thread();
    std::unique_lock lock(mutex_);
    const auto to_dial = std::exchange(to_dial_, {});
    auto departures = std::exchange(departures_, {});
    lock.unlock();
    for (std::vector<Departure>& batch : departures) {
        for (auto& [queue, frame] : batch) {
            if (frame.empty()) {
                queue->is_closing = true;
                continue;
            }
            if (frame[0] == Peer::stream) queue->window.send(frame.size() - 1);
            queue->outbox.push_back(std::move(frame));
        }
    }
    for (const auto& [address, queue] : to_dial) start_dialling(address, queue);
    for (auto& [handle, socket] : sockets_) review(handle, socket);
    lws_sul_schedule(
        context_.get(), 0, &timer_->entry, [](lws_sorted_usec_list_t*) {},
        static_cast<lws_usec_t>(review_seconds * 1e6));
    lws_service(context_.get(), may_block ? 0 : -1);
    if (std::exchange(has_news_, false)) on_arrival_();
    return !stopping_;
}

void WebSocketLoop::start_dialling(const Address& address,
                                   const std::shared_ptr<SocketQueue>& queue) {
    const std::string path = address.socket_path(), host = address.text();
    lws_client_connect_info info{};
    info.context = context_.get();
    info.address = address.host.c_str();
    info.port = address.port;
    info.path = path.c_str();
    info.host = host.c_str();
    // The handshake within proves who the host is, by the invite, so any certificate will do.
    if (address.scheme == Address::Scheme::https)
        info.ssl_connection = LCCSCF_USE_SSL | LCCSCF_ALLOW_SELFSIGNED | LCCSCF_ALLOW_EXPIRED |
                              LCCSCF_ALLOW_INSECURE | LCCSCF_SKIP_SERVER_CERT_HOSTNAME_CHECK;
    info.ssl_connection |= LCCSCF_HTTP_NO_FOLLOW_REDIRECT;
    info.alpn = "http/1.1";
    if (lws* handle = lws_client_connect_via_info(&info)) {
        sockets_[handle] = {queue, clock_.seconds()};
    } else {
        deliver({SocketEvent::lost, queue});
    }
}

bool WebSocketLoop::wants_probe(const Socket& socket) const {
    // An end may answer only one of several pings, so the last is repeated.
    const bool is_waiting = socket.unprobed_bytes > 0 || !socket.probes.empty();
    return socket.unprobed_bytes >= bytes_a_probe ||
           clock_.seconds() - socket.probed_at >
               (is_waiting ? 2 * review_seconds : keep_alive_seconds);
}

void WebSocketLoop::review(lws* handle, Socket& socket) const {
    const double now = clock_.seconds();
    SocketQueue& queue = *socket.queue;

    queue.is_stalled = !socket.probes.empty() && now - socket.probes[0].sent_at > stall_seconds;
    if (now - socket.heard_at > silence_seconds || (queue.is_closing && !socket.is_established)) {
        if (!std::exchange(socket.is_killed, true))
            lws_set_timeout(handle, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_ASYNC);
    } else if (socket.is_established &&
               (!queue.outbox.empty() || queue.is_closing || wants_probe(socket))) {
        lws_callback_on_writable(handle);
    }
}

bool WebSocketLoop::react(lws* handle, int reason, std::string_view bytes) {
    if (reason == LWS_CALLBACK_ESTABLISHED)
        sockets_[handle] = {std::make_shared<SocketQueue>(), clock_.seconds()};
    if (site_) {
        switch (reason) {
            case LWS_CALLBACK_SERVER_NEW_CLIENT_INSTANTIATED: site_->admit(handle); break;
            case LWS_CALLBACK_ESTABLISHED:
            case LWS_CALLBACK_WSI_DESTROY: site_->forget(handle); break;
            case LWS_CALLBACK_HTTP: return site_->answer(handle, bytes);
            case LWS_CALLBACK_HTTP_WRITEABLE: return site_->send_more(handle);
            case LWS_CALLBACK_TIMER: lws_callback_on_writable(handle); break;
            case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
                return lws_hdr_total_length(handle, WSI_TOKEN_HTTP2_SETTINGS) == 0;
            default: break;
        }
    }
    const auto found = sockets_.find(handle);
    if (found == sockets_.end()) return true;
    Socket& socket = found->second;
    switch (reason) {
        case LWS_CALLBACK_ESTABLISHED:
        case LWS_CALLBACK_CLIENT_ESTABLISHED:
            socket.is_established = true;
            deliver({SocketEvent::connected, socket.queue});
            return true;
        case LWS_CALLBACK_RECEIVE:
        case LWS_CALLBACK_CLIENT_RECEIVE: return receive(handle, socket, bytes);
        case LWS_CALLBACK_SERVER_WRITEABLE:
        case LWS_CALLBACK_CLIENT_WRITEABLE: return send(handle, socket);
        case LWS_CALLBACK_RECEIVE_PONG:
        case LWS_CALLBACK_CLIENT_RECEIVE_PONG: take_pong(socket, bytes); return true;
        case LWS_CALLBACK_CLOSED:
        case LWS_CALLBACK_CLIENT_CLOSED:
        case LWS_CALLBACK_CLIENT_CONNECTION_ERROR:
        case LWS_CALLBACK_WSI_DESTROY:
            deliver({SocketEvent::lost, socket.queue});
            sockets_.erase(found);
            return true;
        default: return true;
    }
}

bool WebSocketLoop::receive(lws* handle, Socket& socket, std::string_view bytes) {
    if (lws_frame_is_binary(handle) == 0 || socket.arriving.size() + bytes.size() > max_frame_bytes)
        return false;
    socket.arriving += bytes;
    // On a slow uplink its pongs wait behind a large paste.
    if (socket.arriving.size() > bytes_a_probe && socket.probes.size() < max_probes)
        socket.heard_at = clock_.seconds();
    if (lws_is_final_fragment(handle) == 0) return true;

    if ((socket.queue->unread_bytes += socket.arriving.size() + bytes_a_frame) > max_unread_bytes)
        return false;
    deliver({SocketEvent::packet, socket.queue, std::exchange(socket.arriving, {})});
    return true;
}

bool WebSocketLoop::send(lws* handle, Socket& socket) {
    SocketQueue& queue = *socket.queue;
    do {
        if (queue.outbox.empty() && queue.is_closing) {
            lws_close_reason(handle, LWS_CLOSE_STATUS_NORMAL, nullptr, 0);
            return false;
        }
        if (wants_probe(socket)) {
            socket.probes.push_back({++probes_sent_, std::exchange(socket.unprobed_bytes, 0),
                                     socket.probed_at = clock_.seconds()});
            if (!write_frame(handle, encode(probes_sent_), LWS_WRITE_PING)) return false;
            continue;
        }
        if (queue.outbox.empty()) break;
        const std::string frame = std::move(queue.outbox.front());
        queue.outbox.pop_front();
        if (frame[0] == Peer::stream) socket.unprobed_bytes += frame.size() - 1;
        if (!write_frame(handle, frame, LWS_WRITE_BINARY)) return false;
    } while (lws_send_pipe_choked(handle) == 0);
    return true;
}

void WebSocketLoop::take_pong(Socket& socket, std::string_view payload) {
    const auto answered = std::ranges::find(
        socket.probes, payload, [](const Probe& probe) { return encode(probe.number); });
    if (answered == socket.probes.end()) return;
    std::size_t bytes = 0;
    for (auto probe = socket.probes.begin(); probe <= answered; ++probe) bytes += probe->bytes;

    socket.queue->window.acknowledge(bytes, answered->sent_at, socket.heard_at = clock_.seconds());
    socket.queue->window_bytes = socket.queue->window.size();
    socket.queue->acknowledged += bytes;
    socket.probes.erase(socket.probes.begin(), answered + 1);
    has_news_ = has_news_ || bytes >= bytes_a_probe;
}

}  // namespace karst
