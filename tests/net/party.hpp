// A server and its clients in one process, and a bad network to put between them.
#pragma once
#include "net/client/client.hpp"
#include "net/server/server.hpp"
#include "support/support.hpp"

namespace karst {

/// Passes UDP between clients and a server on loopback, badly.
class Relay {
public:
    struct Faults {
        double delay = 0, jitter = 0;  ///< Seconds each way. Jitter reorders.
        double loss = 0;
    };

    Relay(Invite to, Faults faults);
    ~Relay();
    Relay(const Relay&) = delete;
    Relay& operator=(const Relay&) = delete;

    /// The server's, by way of this.
    [[nodiscard]] const Invite& invite() const { return invite_; }
    /// While it is cut, nothing passes.
    void set_cut(bool cut) { is_cut_ = cut; }
    /// All that has passed, both ways.
    [[nodiscard]] std::string overheard() const;

private:
    void run(std::uint16_t server_port, Faults faults);

    Invite invite_;
    std::uint64_t front_;  ///< A socket.
    std::atomic<bool> is_cut_ = false, stopping_ = false;
    mutable std::mutex mutex_;
    std::string overheard_;
    std::thread thread_;
};

/// A TCP connection to a port of loopback.
class TcpClient {
public:
    explicit TcpClient(std::uint16_t port);
    ~TcpClient();
    TcpClient(const TcpClient&) = delete;
    TcpClient& operator=(const TcpClient&) = delete;

    void send(std::string bytes) const;
    /// Adds what has come to `received`, and returns whether the other end has closed.
    bool is_closed();

    std::string received;

private:
    std::uint64_t socket_;
};

/// Passes TCP between one client at a time and a server on loopback.
class TcpRelay {
public:
    explicit TcpRelay(Invite to);
    ~TcpRelay();
    TcpRelay(const TcpRelay&) = delete;
    TcpRelay& operator=(const TcpRelay&) = delete;

    [[nodiscard]] const Invite& invite() const { return invite_; }
    /// Nothing more comes back through the present connection, and neither end is told.
    void deafen() { is_deaf_ = true; }

private:
    void run(std::uint16_t server_port);

    Invite invite_;
    std::uint64_t front_;
    std::atomic<bool> is_deaf_ = false, stopping_ = false;
    std::thread thread_;
};

/// A throw-away world, served on a free port of loopback.
struct Party {
    explicit Party(const std::string& recipe, ServerOptions options = {})
        : Party(recipe_from(recipe), std::move(options)) {}
    explicit Party(Recipe recipe, ServerOptions options = {}) : test(std::move(recipe)) {
        options.listen.port = 0;
        server.emplace(test.world, std::move(options));
    }

    /// With a view, as the game does; with none, as a script does.
    [[nodiscard]] std::unique_ptr<Client> join(const std::string& name, double view = 0) {
        return std::make_unique<Client>(server->invite(), jobs,
                                        ClientOptions{.name = name, .view = view});
    }

    TestWorld test;
    ThreadPool jobs{1};
    std::optional<Server> server;
};

/// Puts a material, by its name, in a box.
std::int64_t fill(Client& client, VoxelPos a, VoxelPos b, const char* material,
                  Answer answer = Answer::confirmed);
/// As the server has it.
[[nodiscard]] std::string material_at(Client& client, VoxelPos p);

/// The message of the Error that `work` throws; empty if it throws none.
[[nodiscard]] std::string failure_of(const std::function<void()>& work);

}  // namespace karst
