#pragma once

#include "net/key_file.hpp"
#include "net/server/connection_manager.hpp"

namespace karst {

struct ServerOptions {
    Address listen = Address::loopback(default_port);
    bool may_take_another_port = false;  ///< If that one is in use.
    /// What invites name, if not where it listens. Port 0 stands for the one that it listens on.
    std::optional<Address> address;
    int max_players = 64;
    std::optional<Path>
        keys;  ///< A file that keeps the invites, and who is kicked, from one run to the next.
    std::optional<Owner> owner;
    TransportFactory transport = EnetTransport::make;
    /// These run on the server's thread. The second has the seconds that it worked for in each
    /// tick.
    Log log = [](const std::string&) {};
    std::function<void(double)> on_tick;
    std::function<void()> on_failure;
};

/// Serves a world as a Service of its thread pool, which owns the world meanwhile. Any thread may
/// call it.
class Server {
public:
    static constexpr double tick_seconds = 1.0 / 30;

    /// `world` must outlive this. Throws an Error if it cannot listen.
    Server(World& world, ServerOptions options);
    /// Tells the players, and leaves the saving to the caller.
    ~Server();
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;

    enum class Right : std::uint8_t { build, look };
    [[nodiscard]] Invite invite(Right right = Right::build) const;
    /// The one to build with, for a client on this machine.
    [[nodiscard]] Invite local_invite() const;
    /// The old invites stop working. Those who are in stay, and can reconnect.
    void renew_invites();
    [[nodiscard]] std::vector<std::string> players() const;
    /// As for ConnectionManager.
    void kick(std::string_view name);
    void say(std::string_view text);
    /// Returns once every earlier edit is durable. The game goes on meanwhile.
    /// False if the world is a throw-away one.
    bool save();
    /// As `save_copy`. The game waits meanwhile.
    void save_as(const Path& path);
    /// What has stopped the server, if anything has.
    [[nodiscard]] std::exception_ptr failure() const;

private:
    bool step(bool may_block);
    void serve_once(bool may_block);
    /// Runs `work` on the server's thread, and waits for it.
    void call(const std::function<void()>& work);
    void publish();
    /// Tells the host and the players what has gone wrong with the world's file.
    void report_trouble();

    World& world_;
    ServerOptions options_;
    std::unique_ptr<Transport> transport_;
    Address address_;
    Seats seats_;
    RequestProcessor processor_;
    ConnectionManager connections_;
    KeyFile kept_;  ///< For the server's thread, as are the next.
    bool was_saving_ = true;
    ChunkSet damage_told_;
    Stopwatch clock_;
    double next_tick_ = 0, last_tick_ = 0, worked_ = 0;  ///< Seconds; the last is of this tick.
    std::optional<Stopwatch> closing_;

    mutable std::mutex mutex_;  ///< Guards the four below, and is never held for long.
    InviteKeys keys_;
    std::vector<std::string> names_;
    std::vector<std::packaged_task<void()>> calls_;
    std::exception_ptr failure_;
    std::atomic<bool> stopping_ = false;
    std::optional<Service> service_;
};

}  // namespace karst
