#include "net/party.hpp"

#include "net/sockets/enet.hpp"

namespace karst {
namespace {

ENetAddress loopback(std::uint16_t port) { return {ENET_HOST_TO_NET_32(0x7f000001), port}; }

ENetSocket open_socket(ENetSocketType type = ENET_SOCKET_TYPE_DATAGRAM) {
    KARST_ASSERT(enet_initialize() == 0);
    const ENetSocket made = enet_socket_create(type);
    const ENetAddress any_port = loopback(0);
    KARST_ASSERT(enet_socket_bind(made, &any_port) == 0);
    enet_socket_set_option(made, ENET_SOCKOPT_NONBLOCK, 1);
    return made;
}

/// The order of its members differs between systems.
ENetBuffer buffer_of(std::string& bytes) {
    ENetBuffer buffer{};
    buffer.data = bytes.data();
    buffer.dataLength = bytes.size();
    return buffer;
}

/// Returns whether the other end of the stream has closed.
bool read_stream(ENetSocket socket, std::string& bytes) {
    for (std::string room(1 << 16, '\0');;) {
        enet_uint32 condition = ENET_SOCKET_WAIT_RECEIVE;
        if (enet_socket_wait(socket, &condition, 0) != 0 || condition == 0) return false;
        ENetBuffer buffer = buffer_of(room);
        const int count = enet_socket_receive(socket, nullptr, &buffer, 1);
        if (count <= 0) return true;
        bytes.append(room, 0, count);
    }
}

void write_stream(ENetSocket socket, std::string bytes) {
    const ENetBuffer buffer = buffer_of(bytes);
    enet_socket_send(socket, nullptr, &buffer, 1);
}

struct Datagram {
    ENetSocket from;
    std::uint16_t to;
    std::string bytes;
};

}  // namespace

Relay::Relay(Invite to, Faults faults)
    : invite_(std::move(to)), front_(static_cast<std::uint64_t>(open_socket())) {
    ENetAddress address{};
    enet_socket_get_address(static_cast<ENetSocket>(front_), &address);
    thread_ = std::thread(&Relay::run, this, invite_.address.port, faults);
    invite_.address.port = address.port;
}

Relay::~Relay() {
    stopping_ = true;
    thread_.join();
}

std::string Relay::overheard() const {
    const std::lock_guard lock(mutex_);
    return overheard_;
}

void Relay::run(std::uint16_t server_port, Faults faults) {
    // The front, and then a socket towards the server for each client's port.
    std::vector<ENetSocket> sockets = {static_cast<ENetSocket>(front_)};
    std::vector<std::uint16_t> clients = {0};
    std::multimap<double, Datagram> due;
    Random random(1);
    std::string room(4096, '\0');
    for (const Stopwatch clock; !stopping_;
         std::this_thread::sleep_for(std::chrono::microseconds(500))) {
        for (std::size_t i = 0; i < sockets.size(); ++i) {
            ENetAddress from{};
            ENetBuffer buffer = buffer_of(room);
            for (int count = 0; (count = enet_socket_receive(sockets[i], &from, &buffer, 1)) > 0;) {
                Datagram datagram{sockets[0], clients[i], room.substr(0, count)};
                if (i == 0) {
                    const auto known = static_cast<std::size_t>(
                        std::ranges::find(clients, from.port) - clients.begin());
                    if (known == clients.size()) {
                        clients.push_back(from.port);
                        sockets.push_back(open_socket());
                    }
                    datagram.from = sockets[known];
                    datagram.to = server_port;
                }
                if (!is_cut_ && random.real() >= faults.loss)
                    due.emplace(clock.seconds() + faults.delay + random.real(-1, 1) * faults.jitter,
                                std::move(datagram));
            }
        }
        for (; !due.empty() && due.begin()->first <= clock.seconds(); due.erase(due.begin())) {
            auto& [from, to, bytes] = due.begin()->second;
            const ENetAddress address = loopback(to);
            const ENetBuffer buffer = buffer_of(bytes);
            enet_socket_send(from, &address, &buffer, 1);
            const std::lock_guard lock(mutex_);
            overheard_ += bytes;
        }
    }
    std::ranges::for_each(sockets, enet_socket_destroy);
}

TcpClient::TcpClient(std::uint16_t port)
    : socket_(static_cast<std::uint64_t>(enet_socket_create(ENET_SOCKET_TYPE_STREAM))) {
    const ENetAddress address = loopback(port);
    EXPECT_EQ(enet_socket_connect(static_cast<ENetSocket>(socket_), &address), 0);
}

TcpClient::~TcpClient() { enet_socket_destroy(static_cast<ENetSocket>(socket_)); }

void TcpClient::send(std::string bytes) const {
    write_stream(static_cast<ENetSocket>(socket_), std::move(bytes));
}

bool TcpClient::is_closed() { return read_stream(static_cast<ENetSocket>(socket_), received); }

TcpRelay::TcpRelay(Invite to)
    : invite_(std::move(to)),
      front_(static_cast<std::uint64_t>(open_socket(ENET_SOCKET_TYPE_STREAM))) {
    ENetAddress address{};
    enet_socket_get_address(static_cast<ENetSocket>(front_), &address);
    enet_socket_listen(static_cast<ENetSocket>(front_), 4);
    thread_ = std::thread(&TcpRelay::run, this, invite_.address.port);
    invite_.address.port = address.port;
}

TcpRelay::~TcpRelay() {
    stopping_ = true;
    thread_.join();
}

void TcpRelay::run(std::uint16_t server_port) {
    std::vector<ENetSocket> sockets = {static_cast<ENetSocket>(front_)};
    std::list<TcpClient> backs;
    for (; !stopping_; std::this_thread::sleep_for(std::chrono::microseconds(500))) {
        if (const ENetSocket client = enet_socket_accept(sockets[0], nullptr);
            client != ENET_SOCKET_NULL) {
            sockets.push_back(client);
            backs.emplace_back(server_port);
            is_deaf_ = false;
        }
        if (backs.empty()) continue;
        std::string up;
        (void)read_stream(sockets.back(), up);
        backs.back().send(up);
        (void)backs.back().is_closed();
        if (std::string down = std::exchange(backs.back().received, {}); !is_deaf_)
            write_stream(sockets.back(), std::move(down));
    }
    std::ranges::for_each(sockets, enet_socket_destroy);
}

std::int64_t fill(Client& client, VoxelPos a, VoxelPos b, const char* material, Answer answer) {
    return client.world().apply(
        {VoxelBox::between(a, b), client.world().materials().require(material, {})}, answer);
}

std::string material_at(Client& client, VoxelPos p) {
    client.world().catch_up({p, p});
    return client.world().materials()[client.world().at(p)].name;
}

std::string failure_of(const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return "";
}

}  // namespace karst
