#pragma once

#include "net/key_file.hpp"
#include "net/server/backups.hpp"
#include "net/server/connection_manager.hpp"
#include "net/sockets/certificate.hpp"
#include "net/sockets/enet_transport.hpp"

namespace karst {

/// To serve the page, and take links over WebSocket.
struct WebOptions {
    Path site;
    /// Without one the server makes its own, unless it listens only on loopback, which needs no
    /// HTTPS.
    std::optional<Certificate> certificate;
    std::optional<Address> link;  ///< What links name, if a proxy stands in front.
};

struct ServerOptions {
    Address listen = Address::loopback(default_port);
    bool may_take_another_port = false;  ///< If that one is in use.
    /// What invites name, if not where it listens. Port 0 stands for the one that it listens on.
    std::optional<Address> address;
    int max_players = 64;
    std::optional<Path>
        keys;  ///< A file that keeps the invites, and who is kicked, from one run to the next.
    std::optional<Owner> owner;
    std::optional<WebOptions> web;
    int backups = 0;  ///< Of a saved world, as for Backups. With 0 it makes none.
    TransportFactory transport = EnetTransport::make;  ///< Unless it has `web`.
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
    /// The same for a browser, if it serves the page.
    [[nodiscard]] std::optional<Invite> link(Right right = Right::build) const;
    /// Of its certificate if it has made its own, of which a browser will warn; else empty.
    [[nodiscard]] const std::string& own_fingerprint() const { return own_fingerprint_; }
    /// The one to build with, for a client on this machine.
    [[nodiscard]] Invite local_invite() const;
    /// The old invites stop working. Those who are in stay, and can reconnect.
    void renew_invites();
    [[nodiscard]] std::vector<std::string> players() const;
    /// Each removes a player and refuses their identity: the first while these invites last, and
    /// the second for good. As anyone can make a new identity, a ban also replaces the invites; the
    /// old ones go on working for those who have used them in this run. They may have left. Each
    /// throws InputError if nobody had that name.
    void kick(std::string_view name);
    void ban(std::string_view name);
    void unban(std::string_view name);
    [[nodiscard]] std::vector<std::string> bans() const;
    /// The names that have changed the world since it was started.
    [[nodiscard]] std::vector<std::string> builders() const;
    /// Takes back that player's changes from between so many seconds ago. The game waits meanwhile.
    EditJournal::Reversal revert(std::string_view name, double from_seconds_ago,
                                 double to_seconds_ago = 0);
    /// Saves, and makes a dated copy now. Throws InputError if it keeps none.
    Path back_up();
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
    /// Stores them, and then goes by them.
    void adopt(KeyFile keys);
    /// Tells the host and the players what has gone wrong with the world's file.
    void report_trouble();

    World& world_;
    ServerOptions options_;
    Address address_;
    std::string own_fingerprint_;
    std::unique_ptr<Transport> transport_;
    Seats seats_;
    RequestProcessor processor_;
    ConnectionManager connections_;
    KeyFile kept_;  ///< For the server's thread, as are the next.
    bool was_saving_ = true;
    std::uint64_t revision_ = 0;  ///< The world's, at the last tick.
    std::size_t builder_count_ = 0;
    ChunkSet damage_told_;
    Stopwatch clock_;
    double next_tick_ = 0, last_tick_ = 0, worked_ = 0;  ///< Seconds; the last is of this tick.
    std::optional<Stopwatch> closing_;

    mutable std::mutex mutex_;  ///< Guards all down to the atomic, and is never held for long.
    InviteKeys keys_;
    std::vector<std::string> names_, bans_, builders_;
    std::vector<std::packaged_task<void()>> calls_;
    std::exception_ptr failure_;
    std::atomic<bool> stopping_ = false;
    std::optional<Backups> backups_;
    std::optional<Service> service_;
};

}  // namespace karst
