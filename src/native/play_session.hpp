#pragma once
#include "app/play_loop.hpp"
#include "net/client/client.hpp"
#include "net/server/server.hpp"
#include "world/rescue.hpp"

namespace karst {

/// Who this user is to servers, from their configuration folder. Without one it lasts for this run.
[[nodiscard]] Key own_identity();
/// That of the settings, or else the user's login.
[[nodiscard]] std::string own_name(const Settings& settings);

/// A world of the player's own.
struct Home {
    Path path;
    /// The recipe or preset that it follows as that changes, and the seed that was asked for.
    std::optional<std::string> recipe;
    std::optional<std::int64_t> seed;
};

/// Where the player is playing: at home, at home as a host, or in a friend's world. A host plays as
/// a client of their own server. One thread at a time uses it.
class PlaySession {
public:
    /// Each throws an Error if the world cannot be had. `jobs` must outlive this.
    PlaySession(const Home& home, ThreadPool& jobs, const Settings& settings, std::string name);
    PlaySession(const Invite& invite, ThreadPool& jobs, const Settings& settings, std::string name);

    /// These change only in `move`.
    [[nodiscard]] World& world() const { return client_ ? client_->world() : *own_; }
    [[nodiscard]] MultiplayerSession* multiplayer() const { return client_.get(); }
    [[nodiscard]] Server* server() const { return server_.get(); }
    [[nodiscard]] std::optional<Designer> designer() const;
    [[nodiscard]] ThreadPool& jobs() const { return jobs_; }
    /// For the window.
    [[nodiscard]] std::string title() const;
    [[nodiscard]] bool has_home() const { return home_.has_value(); }
    /// The file of the world that is being played, if it is the player's own.
    [[nodiscard]] std::optional<Path> home_path() const {
        return own_ ? own_->path() : std::nullopt;
    }
    /// Whether the game is to open on the list of worlds. It is so only once.
    bool starts_with_list = false;

    /// Each asks for a move, and returns at once. A host is found only from this machine, unless
    /// `on_network`.
    void host(bool on_network);
    void join(std::string_view invite);
    void go_home() { plan_ = Plan::home; }
    /// It becomes the home. `world` is what `open` has made of it.
    void make_home(Home home, std::unique_ptr<World> world);
    /// Any thread may call it. Throws an Error if the world cannot be opened.
    [[nodiscard]] std::unique_ptr<World> open(const Path& path, ThreadPool& jobs) const;
    [[nodiscard]] bool is_joining() const { return next_client_ && plan_ != Plan::join; }

    /// Runs `turn` until it returns false, or it is time to move to another world, and returns
    /// whether it is. Unless so it saves, even after a failure, since a dead GPU or runtime may
    /// never let the rest be taken down. The player is shown the news first, or else `hint`.
    bool play(PlayLoop& loop, const char* hint, const std::function<bool()>& turn);

    /// Once a frame: whether it is time to stop using the world, and to call `move`.
    [[nodiscard]] bool is_ready_to_move();
    void move();
    /// How the last move went, or why it failed.
    [[nodiscard]] const std::string& news() const { return news_; }

    void set_news(std::string news) { news_ = std::move(news); }

    /// Returns once every edit is durable, wherever that is, or false if the host keeps nothing. As
    /// for `save_or_rescue`. The world is not to be used afterwards.
    bool finish() { return leave(save_or_rescue); }

private:
    enum class Plan : std::uint8_t { stay, home, host_here, host_on_network, join };

    [[nodiscard]] ClientOptions client_options(bool waits_to_join = true);
    bool leave(bool (*save)(World&));
    void open_home(ThreadPool& jobs);
    void start_server(bool on_network);

    ThreadPool& jobs_;
    Settings settings_;
    std::string name_;
    std::optional<Home> home_, next_home_;
    std::unique_ptr<World> next_own_;
    std::unique_ptr<ThreadPool>
        server_jobs_;  ///< So that the host's meshing never holds the friends up.
    std::unique_ptr<World> own_;
    std::unique_ptr<Server> server_;
    std::unique_ptr<Client> client_, next_client_;
    Plan plan_ = Plan::stay;
    std::string news_;
};

}  // namespace karst
