#include "net/party.hpp"

#include <arpa/inet.h>
#include <poll.h>
#include <unistd.h>

namespace karst {
namespace {

sockaddr_in loopback(std::uint16_t port) {
    return {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
}

int open_socket() {
    const int made = ::socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    const sockaddr_in any_port = loopback(0);
    KARST_ASSERT(::bind(made, reinterpret_cast<const sockaddr*>(&any_port), sizeof any_port) == 0);
    return made;
}

struct Datagram {
    int from;
    std::uint16_t to;
    std::string bytes;
};

}  // namespace

Relay::Relay(Invite to, Faults faults) : invite_(std::move(to)), front_(open_socket()) {
    sockaddr_in address{};
    socklen_t size = sizeof address;
    ::getsockname(front_, reinterpret_cast<sockaddr*>(&address), &size);
    thread_ = std::thread(&Relay::run, this, invite_.address.port, faults);
    invite_.address.port = ntohs(address.sin_port);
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
    std::vector<pollfd> sockets = {{front_, POLLIN, 0}};
    std::vector<std::uint16_t> clients = {0};
    std::multimap<double, Datagram> due;
    Random random(1);
    std::array<char, 4096> buffer{};
    for (const Stopwatch clock; !stopping_; ::poll(sockets.data(), sockets.size(), 1)) {
        for (std::size_t i = 0; i < sockets.size(); ++i) {
            sockaddr_in from{};
            socklen_t size = sizeof from;
            for (ssize_t count = 0;
                 (count = ::recvfrom(sockets[i].fd, buffer.data(), buffer.size(), 0,
                                     reinterpret_cast<sockaddr*>(&from), &size)) > 0;) {
                Datagram datagram{
                    front_, clients[i], {buffer.data(), static_cast<std::size_t>(count)}};
                if (i == 0) {
                    const auto known = static_cast<std::size_t>(
                        std::ranges::find(clients, ntohs(from.sin_port)) - clients.begin());
                    if (known == clients.size()) {
                        clients.push_back(ntohs(from.sin_port));
                        sockets.push_back({open_socket(), POLLIN, 0});
                    }
                    datagram.from = sockets[known].fd;
                    datagram.to = server_port;
                }
                if (!is_cut_ && random.real() >= faults.loss)
                    due.emplace(clock.seconds() + faults.delay + random.real(-1, 1) * faults.jitter,
                                std::move(datagram));
            }
        }
        for (; !due.empty() && due.begin()->first <= clock.seconds(); due.erase(due.begin())) {
            const auto& [from, to, bytes] = due.begin()->second;
            const sockaddr_in address = loopback(to);
            ::sendto(from, bytes.data(), bytes.size(), 0,
                     reinterpret_cast<const sockaddr*>(&address), sizeof address);
            const std::lock_guard lock(mutex_);
            overheard_ += bytes;
        }
    }
    for (const pollfd& socket : sockets) ::close(socket.fd);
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
